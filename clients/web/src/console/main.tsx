import { render } from "preact";
import { guardPresses } from "../input/intent";
import { Console } from "./Console";
import "../styles/base.css";
import "../styles/controls.css";
import "./console.css";

guardPresses();
const root = document.getElementById("app");
if (root) render(<Console />, root);
