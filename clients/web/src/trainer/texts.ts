/** The trainer's own English. The texts of lessons and puzzles come from the server. */

import trainer from "../../../../libs/words/bura_words/en/trainer.json" with { type: "json" };
import { addEnglish } from "../words/texts";

addEnglish({ trainer });
