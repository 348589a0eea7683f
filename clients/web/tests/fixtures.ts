import { type BrowserContext, test as base, expect, type Page } from "@playwright/test";
import { ReverseProxy } from "./reverse-proxy";
import { Server } from "./server";

export const PHONE = { viewport: { width: 390, height: 720 }, hasTouch: true, isMobile: true };
export const SMALL_PHONE = { ...PHONE, viewport: { width: 320, height: 568 } };
export const DESKTOP = { viewport: { width: 1440, height: 900 } };

/** A refused call or socket is logged too. What is left includes breaches of the security policy. */
const NETWORK_FAILURE = /Failed to load res|^WebSocket connection to '\S+' failed/;

/** Opens the site in a browser of its own, as a first-time visitor. */
export type Visit = (options?: {
  device?: object;
  locale?: string;
  at?: string;
  /** Whether `page.clock` holds the page's timers from the first, so that a test can skip a wait. */
  withClock?: boolean;
  /** Off unless asked for, since a test presses a control the moment that it is there. */
  guardsPresses?: boolean;
  pace?: string;
}) => Promise<Page>;

export const test = base.extend<
  { visit: Visit; reverseProxy: ReverseProxy },
  { server: Server; serverFlags: string }
>({
  serverFlags: ["", { scope: "worker", option: true }],

  server: [
    async ({ serverFlags }, use) => {
      const server = new Server();
      server.flags = serverFlags.split(" ").filter(Boolean);
      await server.start();
      await use(server);
      await server.remove();
      expect(server.output).not.toMatch(/Traceback|"level": "error"/);
    },
    { scope: "worker" },
  ],

  reverseProxy: async ({ server }, use) => {
    const proxy = new ReverseProxy(server.url);
    await proxy.start();
    await use(proxy);
    proxy.stop();
  },

  visit: async ({ browser, server }, use) => {
    const contexts: BrowserContext[] = [];
    const faults: string[] = [];
    await use(async ({ device = DESKTOP, locale = "en-GB", at = "", ...options } = {}) => {
      const { withClock = false, guardsPresses = false, pace = "quick" } = options;
      const address = new URL(at, server.url);
      const preferences = {
        name: "bura.preferences",
        value: JSON.stringify({ version: 1, pace, sound: false, guardsPresses }),
      };
      const context = await browser.newContext({
        // Each visitor would install the offline page, which only a test of it needs.
        serviceWorkers: "block",
        ...device,
        locale,
        reducedMotion: "reduce",
        storageState: {
          cookies: [],
          origins: [{ origin: address.origin, localStorage: [preferences] }],
        },
      });
      contexts.push(context);
      if (withClock) await context.clock.install();
      const page = await context.newPage();
      page.on("pageerror", (error) => faults.push(String(error.stack)));
      page.on("console", (message) => {
        const isFault = message.type() === "error" && !NETWORK_FAILURE.test(message.text());
        if (isFault) faults.push(message.text());
      });
      await page.goto(address.href);
      return page;
    });
    for (const context of contexts) await context.close();
    expect(faults).toEqual([]);
  },
});
