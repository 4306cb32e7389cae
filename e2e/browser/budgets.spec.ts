import { expect } from "@playwright/test";
import { says } from "@roundtrip/testkit";
// A product of its own, since its budgets would pause other tests' runs.
import { testAlone as test } from "./chat-fixtures";

test.use({ timezoneId: "Europe/Berlin" });

test("an admin takes the proposed caps, then adds, raises and removes a budget", async ({ chat, page, site, mock }) => {
  const card = (name: string) => page.getByRole("region", { name, exact: true });
  const amount = chat.dialog.getByLabel("Amount");

  await test.step("the proposal brings the browser's time zone", async () => {
    await page.goto(`${site.url}/admin/budgets`);
    await page.getByLabel("Everyone together, per month").fill("$1,200.50");
    await chat.button("Set these caps").click();
    await expect(card("overall")).toContainText("Everyone together: $1,200.50 per month");
    await expect(card("overall")).toContainText("At this rate it lasts the month");
    await expect(card("Calendar")).toContainText("Europe/Berlin");
  });

  await test.step("an amount that is empty or unclear is refused, and zero is zero", async () => {
    await chat.button("New budget").click();
    await chat.dialog.getByLabel("Name").fill("freeze");
    await chat.button("Save").click();
    await expect(chat.dialog.getByRole("alert")).toContainText("Enter a number of dollars");
    await amount.fill("1,5");
    await expect(chat.dialog.getByRole("alert")).toContainText("commas only between thousands");
    await amount.fill("0");
    await amount.press("Enter");
    await expect(card("freeze")).toContainText("Used up");

    await page.goto(`${site.url}/?agent=helper`);
    await chat.send("Hello");
    await expect(chat.log).toContainText("freeze");
    await page.goto(`${site.url}/admin/budgets`);
    await expect(card("freeze")).toContainText("1 run paused");
    expect(mock.requests).toEqual([]);
  });

  await test.step("a stale edit is refused, and a higher cap lets the run go on", async () => {
    await chat.button("Edit freeze").click();
    await expect(amount).toHaveValue("0");
    await site.apply("budgets: [{ name: freeze, eachUser: true, window: week, tokens: 1 }]");
    await chat.button("Save").click();
    await chat.button("Load their version").click();
    await expect(amount).toHaveValue("1");
    mock.script(says("Hello again."));
    await amount.fill("5M");
    await chat.button("Save").click();
    await expect(card("freeze")).toContainText("Each person: 5,000,000 tokens per week");
    await expect(card("freeze")).not.toContainText("paused", { timeout: 20_000 });
    await expect.poll(() => mock.requests.length).toBe(1);
  });

  await test.step("each person's standing survives a reload", async () => {
    await card("freeze").getByRole("button", { name: "1 person" }).click();
    await page.reload();
    await expect(chat.dialog.getByRole("listitem")).toContainText("admin@example.com");
    await page.keyboard.press("Escape");
  });

  await chat.button("Change the calendar").click();
  await chat.dialog.getByLabel("Fri", { exact: true }).uncheck();
  await chat.button("Save").click();
  await expect(card("Calendar")).toContainText(/Mon, Tue, Wed, Thu$/);

  await chat.button("Remove freeze").click();
  await chat.button("Remove").click();
  await expect(card("freeze")).toBeHidden();
});
