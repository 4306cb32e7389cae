import { expect } from "@playwright/test";
import { says } from "@roundtrip/testkit";
import { flawsOf } from "./axe";
import { test } from "./chat-fixtures";

test("a thread names its tab, is found by a word of its answer, and is rated and left by keyboard", async ({
  chat,
  page,
  mock,
}) => {
  await page.getByRole("combobox", { name: "Agent" }).selectOption("support");
  mock.script(says("It left from Rotterdam."));
  await chat.send("Hi! Could you please trace the parcel that was sent to Ghent?");
  await expect(chat.log).toContainText("Rotterdam");
  await expect(page).toHaveTitle("Trace the parcel that was sent to Ghent? · Roundtrip");
  await page.reload();
  await chat.button("Bad answer").click();
  await page.getByLabel("Note").fill("It left from Antwerp.");
  // It would leave the page, and lose the note.
  await page.keyboard.press("Control+Shift+O");
  await page.keyboard.press("Control+Enter");
  await expect(chat.dialog).toBeHidden();
  await expect(page).toHaveTitle("Trace the parcel that was sent to Ghent? · Roundtrip");

  await page.keyboard.press("Control+/");
  await expect(chat.dialog).toContainText("New thread");
  await page.keyboard.press("Escape");
  await expect(chat.dialog).toBeHidden();
  await page.keyboard.press("Control+Shift+O");
  await expect(page.getByRole("combobox", { name: "Agent" })).toHaveValue("support");
  await expect(page).toHaveTitle("New thread · Roundtrip");

  await page.keyboard.press("Control+k");
  await page.getByRole("combobox", { name: "Search or jump to" }).fill("agents");
  await expect(page.getByRole("option", { name: "Agents", exact: true })).toBeVisible();
  await page.getByRole("combobox", { name: "Search or jump to" }).fill("rotterdam");
  expect(await flawsOf(page, "the palette")).toEqual([]);
  await page.keyboard.press("Enter");
  await expect(page).toHaveURL(/\/runs\?search=rotterdam$/);
  await expect(page.getByRole("list", { name: "Runs" })).toContainText("It left from Antwerp.");
});

test("unsaved instructions outlast a shortcut, which works on any layout, and the bar fits any width", async ({
  chat,
  page,
  site,
}) => {
  await page.goto(`${site.url}/account`);
  await page.getByLabel("Your instructions").fill("Be brief.");
  await page.locator("body").dispatchEvent("keydown", { key: "Щ", code: "KeyO", ctrlKey: true, shiftKey: true });
  await expect(chat.box).toBeVisible();
  await page.goBack();
  await expect(page.getByLabel("Your instructions")).toHaveValue("Be brief.");
  await page.getByLabel("Your instructions").fill("");

  const bar = page.getByRole("navigation", { name: "Main" });
  await bar.getByRole("link", { name: "Schedules" }).click();
  await expect(page).toHaveURL(/schedules$/);
  for (const width of [320, 768, 1024, 1280]) {
    await page.setViewportSize({ width, height: 800 });
    await expect.poll(() => bar.evaluate((nav) => nav.scrollWidth - nav.clientWidth), `at ${width}`).toBe(0);
  }
});
