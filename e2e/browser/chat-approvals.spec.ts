import { expect } from "@playwright/test";
import { call, calls, replies, says } from "@roundtrip/testkit";
import { Chat, test } from "./chat-fixtures";

test.beforeEach(async ({ chat }) => {
  await chat.page.getByRole("combobox", { name: "Agent" }).selectOption("support");
});

test("each call is approved or denied by itself, by keyboard and at 390 px", async ({ chat, page, mock, shop }) => {
  const exact = '{"order":"**4821** <b>\u202e</b>","amount":249.00}';
  mock.script(replies([call("shop__refund", exact), call("shop__refund", { order: "7" })]), says("One refunded."));
  await chat.send("Refund both");
  await expect(chat.threads.getByRole("link", { name: "Refund both" })).toContainText("Waiting for approval");
  await page.setViewportSize({ width: 390, height: 780 });
  const cards = chat.log.getByRole("region", { name: "Approval of shop.refund" });
  await expect(cards.first().getByRole("definition")).toHaveText(['"**4821** <b>\\u202e</b>"', "249.00"]);
  await expect(cards.first()).toContainText(/Refunds move money\.\s*Rule refunds, version 1/);
  expect(await chat.log.evaluate((log) => log.scrollWidth - log.clientWidth)).toBe(0);

  await cards.first().getByRole("textbox").focus();
  for (const key of ["Escape", "Enter", "Tab", "Tab", "Tab"]) await page.keyboard.press(key);
  expect(shop.requests).toEqual([]);
  await page.keyboard.press("Enter");
  await expect(cards.first()).toContainText("You approved this");
  await page.keyboard.press("Tab");
  await expect(cards.last().getByRole("link", { name: "refunds, version 1" })).toBeFocused();
  await page.keyboard.press("Tab");
  await page.keyboard.type("Wrong order");
  for (const key of ["Tab", "Tab", "Enter"]) await page.keyboard.press(key);

  await expect(cards.last()).toContainText(/You denied this.*Note: Wrong order/);
  const actions = chat.log.getByRole("list", { name: "Outside actions" }).getByRole("listitem");
  await expect(actions).toHaveText([/4821.*Done/, /"7".*Not started/]);
  expect(shop.requests).toHaveLength(1);
  expect(mock.requests.at(-1)?.bytes.toString()).toContain("Wrong order");
});

test("a message or Stop withdraws the request, and a late answer is refused", async ({ chat, context, mock, shop }) => {
  mock.script(calls("shop__refund", { order: "1" }), calls("shop__refund", { order: "2" }));
  await chat.send("Refund it");
  const cards = chat.log.getByRole("region", { name: "Approval of shop.refund" });
  await expect(chat.button("Approve")).toBeVisible();
  await chat.box.fill("No, order 2");
  await expect(chat.page.getByText("Sending withdraws the request")).toBeVisible();
  await chat.box.press("Enter");
  await expect(cards).toHaveText([/A new message withdrew/, /Waiting for your approval/]);

  await chat.setVisibility("hidden");
  const other = new Chat(await context.newPage());
  await other.page.goto(chat.page.url());
  await other.button("Stop").click();
  await expect(other.log).toContainText("The run ended before anyone decided");

  const refusal = chat.page.waitForResponse(/approvals\.decide/);
  await chat.button("Approve").click();
  const [{ error }] = await (await refusal).json();
  expect(error.data.httpStatus).toBe(409);
  await chat.setVisibility("visible");
  await expect(cards.last()).toContainText("The run ended before anyone decided");
  await expect(cards.last().getByRole("alert")).toHaveText(error.message);
  expect(shop.requests).toEqual([]);
});

test("an unknown outcome makes its tool ask, and is settled after its run has ended", async ({ chat, mock, shop }) => {
  shop.script("drop", { status: 500 });
  mock.script(calls("shop__ship", { order: "1" }), calls("shop__ship", { order: "2" }), says("No luck."));
  await chat.send("Ship them");
  const card = chat.log.getByRole("region", { name: "Approval of shop.ship" });
  await expect(card).toContainText("An earlier call's outcome is unknown.");
  await expect(card.getByLabel("The earlier call's arguments")).toHaveText('order"1"');
  await chat.button("Approve").click();

  const actions = chat.log.getByRole("list", { name: "Outside actions" }).getByRole("listitem");
  await expect(actions).toHaveText([/Unknown/, /Answered with an error/]);
  await expect(chat.log.getByLabel("What was sent")).toBeVisible();
  await chat.button("It did not happen").click();
  await chat.button("Back").click();
  await chat.button("It happened").click();
  await chat.button("Confirm").click();
  await expect(chat.log).toContainText("You found that it happened.");
  await expect(actions).toHaveText([/Done/, /Answered with an error/]);
});
