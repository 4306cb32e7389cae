import { expect } from "@playwright/test";
import { says } from "@roundtrip/testkit";
import { gate, heldAtFifty, test } from "./chat-fixtures";

const usage = (written: number, read: number) => ({
  usage: { input_tokens: 0, cache_creation_input_tokens: written, cache_read_input_tokens: read, output_tokens: 100 },
});

test("a thread shows what it has cost, may cost and will cost next", async ({ chat, page, mock }) => {
  const line = page.getByRole("region", { name: "Cost", exact: true });
  const breakdown = chat.panel.getByRole("table", { name: "Cost breakdown" });
  mock.script(says("First.", usage(10_000, 0)), says("Second.", usage(400, 10_000)), heldAtFifty(gate().opened));

  await chat.send("One");
  await expect(chat.log).toContainText(/10,100 tokens · \$0\.0260 · .* · caching added \$0\.0050/);
  await expect(line).toContainText("Next message: at least $0.0012");
  await chat.send("Two");
  await expect(chat.log).toContainText("caching saved $0.0188");
  await line.getByRole("button", { name: "Thread: $0.0290" }).click();
  await expect(breakdown.getByRole("row", { name: "Cache reads 10,000 $0.10 $0.0010" })).toBeVisible();
  await expect(chat.panel).toContainText("Caching saved $0.0138");

  await page.clock.setFixedTime(Date.now() + 6 * 60_000);
  await expect(line).toContainText("no longer cached");

  await chat.send("Three");
  await expect(line).toContainText(/This request: up to \$0\.1\d+/);
  await expect(chat.log).toContainText("w49");
  await chat.button("Stop").click();
  await expect(line).toContainText("Thread: ~$");
  await expect(chat.panel).toContainText("An estimate. A request was stopped");
});

test("an admin overrides a price, makes the model free and goes back", async ({ chat, page, site, mock }) => {
  const model = `mock-${new URL(mock.url).port}/claude-sonnet-5-6`;
  const row = page.getByRole("row", { name: model });
  const edit = () => chat.button(`Edit the price of ${model}`).click();
  const input = chat.dialog.getByRole("textbox", { name: "Input", exact: true });
  await page.goto(`${site.url}/admin/prices`);
  await expect(row).toContainText(/Used by hasty, helper, support.*Built in\$2\.00\$10\.00/);

  await edit();
  await input.fill("0.0000004");
  await chat.button("Save").click();
  await expect(chat.dialog.getByRole("alert")).toContainText("six decimals");
  await input.fill("$1.125");
  await input.press("Enter");
  await expect(row).toContainText("Overridden$1.125$10.00");

  await edit();
  await chat.dialog.getByRole("checkbox", { name: /^Free/ }).check();
  await chat.button("Save").click();
  await expect(row).toContainText("OverriddenFree");

  await edit();
  await chat.button("Use the built-in price").click();
  await expect(row).toContainText("Built in$2.00$10.00");
});
