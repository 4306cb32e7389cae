import { expect } from "@playwright/test";
import { fails } from "@roundtrip/testkit";
import pg from "pg";
// A product of its own, since retention takes everyone's threads.
import { testAlone as test } from "./chat-fixtures";

test("an admin sees a provider fail, sets a retention, and erases a person", async ({ chat, page, site, mock }) => {
  await test.step("the health page leads to the run that failed", async () => {
    mock.script(fails(400));
    await chat.send("Hello?");
    await expect(chat.button("Retry")).toBeVisible();
    await page.goto(`${site.url}/admin/health`);
    await expect(page.getByRole("region", { name: "Connectors" })).toContainText("shopIdle");
    await expect(page.getByRole("region", { name: "Providers" })).toContainText("1 failed run");
    await page.getByRole("link", { name: "See the latest" }).click();
    await expect(page).toHaveURL(/\/runs\/[\da-f-]+/);
  });

  await test.step("a retention that would erase threads says how many first", async () => {
    const database = new pg.Client(site.databaseUrl);
    await database.connect();
    await database.query("UPDATE threads SET active_at = '2020-01-01'; UPDATE runs SET woken_at = '2020-01-01'");
    await database.end();
    await page.goto(`${site.url}/admin/retention`);
    const days = page.getByLabel("Days without use");
    await days.fill("soon");
    await days.press("Enter");
    await expect(page.getByText("36,500")).toBeVisible();
    await days.fill("90");
    await days.press("Enter");
    await expect(page.getByRole("alertdialog")).toContainText("Erase 1 thread?");
    await chat.button("Save and erase").click();
    await expect(page.getByRole("alertdialog")).toBeHidden();
    await page.reload();
    await expect(days).toHaveValue("90");
  });

  await test.step("a deactivated person can be erased", async () => {
    await site.apply("users: [{ email: gone@example.com, active: false }]");
    await page.goto(`${site.url}/admin/people`);
    await chat.button("gone@example.com").click();
    await chat.button("Erase").click();
    await page.getByRole("alertdialog").getByRole("button", { name: "Erase" }).click();
    await expect(page.getByText("Erased gone@example.com")).toBeVisible();
    await expect(page.getByRole("table").getByRole("button")).toHaveText(["admin@example.com"]);
  });
});
