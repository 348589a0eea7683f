/** The trainer's own texts. Those of lessons and puzzles come from the server. */

import { addFiles } from "../words/texts";

addFiles(
  import.meta.glob("../../../../libs/words/bura_words/*/trainer.json", {
    eager: true,
    import: "default",
  }),
);
