import { defineConfig, type Plugin } from "vite";

const GATEWAY = `http://127.0.0.1:${process.env.BURA_HTTP_PORT ?? 8080}`;
const SITES_PART = /<!-- site -->.*<!-- \/site -->/s;

/** While developing, the site's name and languages come from the running gateway. */
const siteFromGateway: Plugin = {
  name: "site-from-gateway",
  apply: "serve",
  async transformIndexHtml(html) {
    const dressed = await (await fetch(GATEWAY)).text();
    return html.replace(SITES_PART, (plain) => SITES_PART.exec(dressed)?.[0] ?? plain);
  },
};

export default defineConfig({
  base: "./",
  plugins: [siteFromGateway],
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
      "/api": { target: GATEWAY, ws: true },
      "^/(assets/|manifest|release|offline\\?|[\\w-]+\\?language=)": GATEWAY,
    },
  },
});
