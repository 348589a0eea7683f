import { defineConfig } from "vite";

export default defineConfig({
  base: "./",
  build: {
    outDir: "../../services/gateway/bura_gateway/static",
    emptyOutDir: true,
    // The content security policy allows nothing inline.
    assetsInlineLimit: 0,
    modulePreload: false,
    license: { fileName: "licenses.txt" },
  },
  server: {
    proxy: {
      "/api": { target: `http://127.0.0.1:${process.env.BURA_HTTP_PORT ?? 8080}`, ws: true },
    },
  },
});
