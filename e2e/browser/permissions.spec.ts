import { type Browser, expect, type Page } from "@playwright/test";
import { calls, says } from "@roundtrip/testkit";
import { Chat, test } from "./chat-fixtures";

const password = "a long password";
const [member, finance] = ["cashier@example.com", "treasurer@example.com"];
const button = (page: Page, name: string) => page.getByRole("button", { name, exact: true });

async function signIn(browser: Browser, address: string, email: string): Promise<Page> {
  const page = await (await browser.newContext()).newPage();
  await page.goto(address);
  await expect(button(page, "Sign in")).toBeEnabled();
  await page.getByLabel("Email").fill(email);
  await page.getByLabel("Password").fill(password);
  await page.getByLabel("Password").press("Enter");
  await expect(page.getByRole("navigation", { name: "Main" })).toBeVisible();
  return page;
}

test("the admin writes the refund rule, a member asks, finance approves, and one refund arrives", async ({
  browser,
  chat: { page: admin },
  site,
  mock,
  shop,
}) => {
  test.slow();
  const input = {
    properties: { order: { type: "string" }, amount: { type: "number" } },
    required: ["order", "amount"],
  };
  const refund = { name: "refund", description: "Refund an order.", method: "POST", path: "/refund", input };
  const config = {
    users: [
      { email: member, password, groups: ["cashiers"] },
      { email: finance, password, groups: ["till-finance"] },
    ],
    connectors: [{ name: "till", kind: "http", baseUrl: shop.url, tools: [refund] }],
    agents: [{ name: "till", model: `mock-${new URL(mock.url).port}/claude-sonnet-5-6`, tools: ["till.*"] }],
    rules: [{ name: "till-refunds", tool: "till.refund", effect: "allow", groups: ["cashiers"] }],
  };
  await site.apply(JSON.stringify(config));
  const panel = admin.getByRole("complementary", { name: "Rule" });
  const grid = admin.getByRole("region", { name: "Verdicts" });
  const cell = grid.getByRole("row", { name: /till\.refund/ }).getByRole("button");

  await test.step("the admin writes the rule, and a reload does not lose the draft", async () => {
    await admin.goto(`${site.url}/admin/permissions?who=cashiers`);
    await cell.click();
    await expect(grid.getByRole("status")).toHaveText(
      "cashiers calling till.refund: till-refunds allows it. Where starter-untrusted-actions matches " +
        "(outside actions, after untrusted content, if otherwise allowed), they approve their own call.",
    );
    await button(admin, "Add a rule here").click();
    await panel.getByLabel("Name").fill("till-large");
    await panel.getByRole("radio", { name: "Ask" }).click();
    await button(admin, "Add condition").click();
    await panel.getByLabel("Argument").fill("amuont");
    await panel.getByLabel("Value").fill("100");
    await expect(panel).toContainText('Did you mean "amount"?');
    await panel.getByLabel("Argument").fill("amo");
    await admin.getByRole("option", { name: "amount" }).click();
    await panel.getByLabel("Matcher").selectOption("above");
    await panel.getByLabel("Approvers").fill("till-finance");

    admin.once("dialog", (dialog) => dialog.accept());
    await admin.reload();
    await expect(panel).toContainText("Nobody made such a call");
    await button(admin, "Save rule").click();
    await expect(cell).toHaveText(/Ask.*above 100.*till-large/);
  });

  await test.step("trying the call names the approver, and sends nothing", async () => {
    await button(admin, "Try a call as…").click();
    const dialog = admin.getByRole("dialog");
    await dialog.getByLabel("Person").selectOption(member);
    await dialog.getByLabel("order").fill("4821");
    await dialog.getByLabel("amount").fill("249");
    await button(admin, "Judge the call").click();
    await expect(dialog).toContainText(`One member of till-finance must approve: ${finance}.`);
    await admin.keyboard.press("Escape");
  });

  await test.step("the member asks, and finance approves", async () => {
    mock.script(calls("till__refund", { order: "4821", amount: 249 }), says("Refunded."));
    const chat = new Chat(await signIn(browser, site.url, member));
    await chat.page.getByRole("combobox", { name: "Agent" }).selectOption("till");
    await chat.send("Refund order 4821");
    await expect(chat.log).toContainText("Waiting for till-finance to approve");
    await expect(chat.button("Approve")).toHaveCount(0);
    expect(shop.requests).toEqual([]);

    const inbox = await signIn(browser, `${site.url}/sign-in?next=/approvals`, finance);
    await inbox.getByRole("navigation", { name: "Waiting for you" }).getByRole("link").click();
    await button(inbox, "Approve").click();
    await expect(chat.log).toContainText("Refunded.");
    expect(shop.requests.map(({ body }) => JSON.parse(body))).toEqual([{ order: "4821", amount: 249 }]);
    await Promise.all([chat.page, inbox].map((page) => page.context().close()));
  });

  await test.step("a higher bound is replayed over that call, and does not overwrite another admin's edit", async () => {
    await grid.getByRole("link", { name: "till-large" }).click();
    await panel.getByLabel("Value").fill("500");
    await expect(panel).toContainText(/1 of 1 call would get.*1 call becomes easier to run/);
    await expect(panel).toContainText("till-finance would have had 0 approvals to decide instead of 1.");

    await site.apply(JSON.stringify({ rules: [{ name: "till-large", tool: "till.refund", effect: "deny" }] }));
    await button(admin, "Save rule").click();
    await expect(panel).toContainText("Someone changed this rule while you were editing");
    await button(admin, "Drop my edits").click();
    await expect(cell).toHaveText(/Deny.*till-large/);
    await button(admin, "History").click();
    await expect(panel.getByRole("heading", { level: 3 })).toHaveText(["Version 2", "Version 1"]);
  });
});
