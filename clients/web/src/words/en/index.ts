import { coach } from "./coach";
import { game } from "./game";
import { house } from "./house";
import { how } from "./how";
import { pages } from "./pages";
import { refusals } from "./refusals";
import { endings, social } from "./social";
import { table } from "./table";
import { tournaments } from "./tournaments";

export const words = {
  ...game,
  ...table,
  ...coach,
  ...pages,
  house,
  how,
  social,
  tournaments,
  endings,
  refusals,
};
