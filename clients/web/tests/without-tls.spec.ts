import { create, toBinary } from "@bufbuild/protobuf";
import { expect } from "@playwright/test";
import { RefusalSchema } from "../src/gen/bura/v1/refusal_pb";
import { test } from "./fixtures";
import { button, open, speak, start } from "./playing";

test("where a password would travel in clear, the page says why and asks for none", async ({
  visit,
}) => {
  const page = await visit();
  // The browser is on the server's machine, so the refusal that another would get is put in here.
  const refusal = toBinary(RefusalSchema, create(RefusalSchema, { reason: "NEEDS_TLS" }));
  const details = [
    { type: RefusalSchema.typeName, value: Buffer.from(refusal).toString("base64") },
  ];
  let answer = () => {};
  const isDue = new Promise<void>((resolve) => {
    answer = resolve;
  });
  await page.route(/ListProviders/, async (route) => {
    await isDue;
    await route.fulfill({ status: 400, json: { code: "failed_precondition", details } });
  });
  await start(page, "Nino", "Play the computer");
  await expect(page.locator(".hand button")).toHaveCount(3);

  await open(page, "account");
  await expect(button(page, "Download your data")).toBeVisible();
  await expect(page.locator("main input")).toHaveCount(0);
  answer();
  await expect(page.getByRole("alert")).toContainText("serves guests only and takes no password");
  await expect(page.locator("main input")).toHaveCount(0);
  await speak(page, "ka");
  await expect(page.getByRole("alert")).toContainText("მხოლოდ სტუმრებს ემსახურება");
});
