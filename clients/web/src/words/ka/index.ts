import { coach } from "./coach";
import { game } from "./game";
import { house } from "./house";
import { how } from "./how";
import { pages } from "./pages";
import { refusals } from "./refusals";
import { endings, social } from "./social";
import { table } from "./table";

export const words = {
  ...game,
  ...table,
  ...coach,
  ...pages,
  house,
  how,
  social,
  endings,
  refusals,
};
