import { coach } from "./coach";
import { game } from "./game";
import { how } from "./how";
import { pages } from "./pages";
import { refusals } from "./refusals";
import { table } from "./table";

export const words = { ...game, ...table, ...coach, ...pages, how, refusals };
