import { AxeBuilder } from "@axe-core/playwright";
import { expect } from "@playwright/test";
import { calls, says } from "@roundtrip/testkit";
import { adminSections } from "../../apps/web/features/admin/sections";
import { test } from "./chat-fixtures";

const lists = ["/", "/runs", "/approvals", "/usage", "/agents", "/folders", "/schedules", "/account", "/docs/api"];

test("axe finds nothing serious on any screen, and none is wider than a phone", async ({ chat, page, site, mock }) => {
  test.slow();
  mock.script(calls("write_file", { path: "a.md", content: "# A" }), says("| a |\n| - |\n| `1` |\n\nSee [it](a.md)."));
  await chat.send("Write it down.");
  const run = await page.getByRole("link", { name: "Inspect" }).getAttribute("href");
  const thread = new URL(page.url()).pathname;
  await page.goto(site.url);
  await page.getByRole("combobox", { name: "Agent" }).selectOption("support");
  mock.script(calls("shop__refund", { order: "7" }));
  await chat.send("Refund it.");
  await expect(chat.button("Approve")).toBeVisible();

  const found = [];
  async function examine(path) {
    await page.goto(site.url + path);
    await expect(page.locator("main")).toBeVisible();
    await expect(page.getByRole("status", { name: /^Loading/ })).toHaveCount(0);
    for (const [colorScheme, width] of [
      ["light", 1440],
      ["dark", 390],
    ] as const) {
      await page.emulateMedia({ colorScheme, reducedMotion: "reduce" });
      await page.setViewportSize({ width, height: 900 });
      await page.evaluate(() =>
        Promise.allSettled(
          document
            .getAnimations()
            .filter((each) => each instanceof CSSTransition)
            .map(({ finished }) => finished),
        ),
      );
      const { violations } = await new AxeBuilder({ page })
        .setLegacyMode()
        .options({ resultTypes: ["violations"] })
        .analyze();
      for (const { id, nodes } of violations.filter(({ impact }) => impact === "serious" || impact === "critical")) {
        found.push(`${path}, ${colorScheme}: ${id} at ${nodes[0].html.slice(0, 200)} ${nodes[0].failureSummary}`);
      }
      if (await page.evaluate(() => document.documentElement.scrollWidth > innerWidth)) found.push(`${path} overflows`);
    }
  }
  const asking = new URL(page.url()).pathname;
  for (const path of [thread, asking, run, ...lists, ...adminSections.map(({ href }) => href)]) await examine(path);
  await page.context().clearCookies();
  await examine("/sign-in");
  expect(found).toEqual([]);
});
