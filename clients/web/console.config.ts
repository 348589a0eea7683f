/** The console is built after the table and apart from it, so that players load none of it. */

import { mergeConfig } from "vite";
import table from "./vite.config.js";

export default mergeConfig(table, {
  build: {
    emptyOutDir: false,
    assetsDir: "console/assets",
    license: { fileName: "console/licenses.txt" },
    rolldownOptions: { input: "console.html" },
  },
});
