import { expect } from "@playwright/test";
import { says } from "@roundtrip/testkit";
import { test } from "./chat-fixtures";

test("a thread is renamed, then deleted", async ({ chat, page, mock }) => {
  mock.script(says("Noted."));
  await chat.send("A passing thought");
  const url = page.url();
  await chat.threads.getByRole("button", { name: "Actions for A passing thought" }).click();
  await page.getByRole("menuitem", { name: "Rename" }).click();
  await page.getByLabel("Title").fill("<Plans> & more");
  await page.getByLabel("Title").press("Enter");
  await expect(page.getByRole("heading", { name: "<Plans> & more" })).toBeVisible();
  await expect(page).toHaveTitle("<Plans> & more · Roundtrip");
  await expect(chat.button("Actions for <Plans> & more")).toBeFocused();

  await chat.button("Thread actions").click();
  await page.getByRole("menuitem", { name: "Delete" }).click();
  await chat.button("Delete").click();
  await expect(page.getByRole("heading", { name: "New thread" })).toBeVisible();
  await expect(chat.threads).not.toContainText("<Plans>");
  await page.goto(url);
  await expect(page.getByText("There is no such thread")).toBeVisible();
});

for (const { card, answer, callCount } of [
  { card: "Find the note", answer: "19 March", callCount: 4 },
  { card: "Add up invoices", answer: "1,919.75", callCount: 4 },
]) {
  test(`the demo card “${card}” runs with one click`, async ({ chat, page }) => {
    // Anchored, because an earlier thread of the same title has a button too.
    await page.getByRole("button", { name: new RegExp(`^${card}`) }).click();
    await expect(chat.log).toContainText(/3 requests.*\$[\d.]+ notional/);
    await expect(chat.log.getByRole("article", { name: "Reply" }).last()).toContainText(answer);
    await expect(chat.log.getByRole("button", { name: /Allow/ })).toHaveCount(callCount);
    await expect(page.getByText("Demo model (script)")).toBeVisible();
  });
}

test("at 390 px nothing overflows, and the threads and requests open as sheets", async ({ chat, page, mock }) => {
  await page.setViewportSize({ width: 390, height: 780 });
  mock.script(says(`${"wide".repeat(60)}\n\n\`\`\`\n${"code ".repeat(60)}\n\`\`\``));
  await chat.send("On a phone");
  await expect(chat.log).toContainText("1 request");
  expect(await chat.log.evaluate((log) => log.scrollWidth)).toBeLessThan(390);
  await expect(chat.button("Send")).toBeInViewport({ ratio: 1 });

  await chat.button("Show requests and files").click();
  await expect(chat.dialog.getByRole("button", { name: /^Request 1/ })).toBeInViewport({ ratio: 1 });
  const time = chat.dialog.getByRole("button", { name: /^Request 1/ }).getByText(/^[\d.]+ m?s$/);
  const spareWidth = await time.evaluate((cell) => {
    cell.textContent = "59 min 59 s";
    const range = document.createRange();
    range.selectNodeContents(cell);
    return cell.clientWidth - range.getBoundingClientRect().width;
  });
  expect(spareWidth).toBeGreaterThan(4);
  await chat.button("Close panel").click();
  await chat.button("Show threads").click();
  await chat.dialog.getByRole("link", { name: "New thread", exact: true }).click();
  await expect(page.getByRole("heading", { name: "New thread" })).toBeVisible();
});

test("a long thread opens at its end, holds all its text, and is drawn as the reader scrolls back", async ({
  chat,
  page,
  mock,
  product,
}) => {
  let replies = 0;
  mock.respond(() => says(`**Reply ${++replies}.**\n\n${"A line of it.\n\n".repeat(6)}`));
  await chat.send("A long talk");
  const bold = (n) => chat.log.locator("strong", { hasText: `Reply ${n}.` });
  const headers = { authorization: `Bearer ${await product.token("admin@example.com")}` };
  const messages = `${product.url}/api/v1${new URL(page.url()).pathname}/messages`;
  for (let n = 1; n <= 30; n++) {
    await expect(chat.log.getByRole("link", { name: "Inspect" })).toHaveCount(n);
    if (n < 30) await fetch(messages, { method: "POST", headers, body: JSON.stringify({ text: `Question ${n + 1}` }) });
  }

  await page.reload();
  await expect(bold(30)).toBeInViewport();
  await expect(chat.log).toContainText("**Reply 1.**");
  await expect(bold(1)).toHaveCount(0);

  await chat.log.hover({ force: true });
  await expect(async () => {
    await page.mouse.wheel(0, -1_500);
    await expect(bold(1)).toBeInViewport({ timeout: 200 });
  }).toPass({ intervals: [0] });
  await chat.button("Latest").click();
  await expect(bold(30)).toBeInViewport();
  await chat.send("One more");
  await expect(bold(31)).toBeInViewport();
});
