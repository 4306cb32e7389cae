import { expect } from "@playwright/test";
import { calls, says } from "@roundtrip/testkit";
import { adminSections } from "../../apps/web/features/admin/sections";
import { flawsOf } from "./axe";
import { test } from "./chat-fixtures";

const lists = ["/", "/runs", "/approvals", "/usage", "/agents", "/folders", "/schedules", "/account", "/docs/api"];
const wide = "w".repeat(200);
const wideAnswer = `| a |\n| - |\n| ${wide} |\n\n~~~\n${wide}\n~~~\n\nSee [it](a.md).`;

test("axe finds nothing serious on any screen, and none is wider than a phone", async ({ chat, page, site, mock }) => {
  test.slow();
  mock.script(calls("write_file", { path: "a.md", content: "# A" }), says(wideAnswer));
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
    found.push(...(await flawsOf(page, path)));
  }
  const asking = new URL(page.url()).pathname;
  for (const path of [thread, asking, run, `${run}?tab=raw`, ...lists, ...adminSections.map(({ href }) => href)])
    await examine(path);

  await page.goto(`${site.url}/admin/people?invite=1`);
  const team = Array.from({ length: 20 }, (_, n) => `person${n}@example.com`);
  await page.getByLabel("Email addresses").fill(team.join("\n"));
  await expect(chat.button("Invite 20 people")).toBeEnabled();
  found.push(...(await flawsOf(page, "a long invitation")));

  await page.context().clearCookies();
  await examine("/sign-in");
  expect(found).toEqual([]);
});
