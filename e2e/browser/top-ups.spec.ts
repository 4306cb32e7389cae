import { expect } from "@playwright/test";
import { says } from "@roundtrip/testkit";
import { startSite } from "../site";
import { test as chatTest, signIn } from "./chat-fixtures";

const member = { email: "mia@example.com", password: "a long password" };

/** A product of its own, so that no other spec meets its budget. */
const test = chatTest.extend({
  product: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
    async ({}, use) => {
      const product = await startSite();
      await use(product);
      await product.stop();
    },
    { scope: "worker" },
  ],
});

test("a member's run pauses at the cap, they ask, an admin grants, and it finishes in their open tab", async ({
  chat: admin,
  browser,
  site,
  mock,
}) => {
  const budgets = [{ name: "Personal", eachUser: true, window: "month", usd: 0.01 }];
  await site.apply(JSON.stringify({ users: [member], budgets }));
  mock.script(says("Here is your summary."));
  const mia = await signIn(browser, site.url, member);
  await mia.page.getByRole("combobox", { name: "Agent" }).selectOption("helper");
  await expect(mia.button("Budget $0.01 left")).toBeVisible();

  await mia.send("Summarise the quarter");
  const card = mia.page.getByRole("region", { name: "Paused by a budget" });
  await expect(card).toContainText("not enough is left in the budget “Personal”");
  await expect(card).toContainText("$0 of $0.01");
  await expect(card.getByRole("button")).toHaveText(["Stop", "Ask for more"]);
  await mia.button("Ask for more").click();
  await expect(card).toContainText("The admins have been asked");
  await expect(mia.button("Asked")).toBeFocused();
  expect(mock.requests).toEqual([]);

  const thread = mia.page.url();
  await mia.page.goto(`${site.url}/?agent=helper`);
  await expect(mia.page.getByText("Too little is left in the budget “Personal” for 1 of your runs.")).toBeVisible();
  await mia.page.goto(thread);
  await expect(card).toBeVisible();

  await admin.page.getByRole("link", { name: "Admin 1 asked for more budget" }).click();
  await admin.page.getByRole("link", { name: "Budgets 1 asked for more budget" }).click();
  const asked = admin.page.getByRole("region", { name: "Asked for more" });
  await expect(asked).toContainText(`${member.email}1 run paused`);
  await admin.button("Other amount").click();
  const amount = admin.dialog.getByLabel("Dollars to add");
  await amount.fill("0");
  await amount.press("Enter");
  await expect(admin.dialog.getByRole("alert")).toHaveText("A top-up must be more than zero.");
  await amount.fill("99999999999");
  await expect(admin.dialog.getByRole("alert")).toHaveText("The amount can be $10,000,000 at most.");
  await amount.fill("0.001");
  await expect(admin.dialog).toContainText("for the paused run to go on");
  await amount.fill("$2");
  await admin.button("Add $2").click();
  await expect(asked).toBeHidden();
  await expect(admin.page.getByRole("link", { name: "Admin", exact: true })).toBeVisible();

  await expect(mia.log).toContainText("Here is your summary.");
  await expect(card).toBeHidden();
  await mia.page.getByRole("button", { name: /^Budget \$2.* left$/ }).click();
  await expect(mia.page.getByRole("dialog", { name: "Your budgets" })).toContainText("topped up by $2");
  expect(await mia.page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
  await mia.page.close();
});

test("a member hears of the cheaper model ahead, and asks all budgets in the way at once", async ({
  chat: admin,
  browser,
  site,
  mock,
}) => {
  const { email: user, password } = { ...member, email: "noor@example.com" };
  const models = [{ id: "claude-sonnet-5-6" }, { id: "claude-haiku-5-5" }];
  await site.apply(
    JSON.stringify({
      users: [{ email: user, password }],
      providers: [{ name: "pair", baseUrl: mock.url, apiKey: mock.apiKey, models }],
      agents: [{ name: "thrifty", model: "pair/claude-sonnet-5-6" }],
      budgets: [{ name: "Personal", eachUser: true, window: "month", usd: 100 }],
    }),
  );
  mock.script(says("Here it is.", { usage: { output_tokens: 15_000 } }));
  const noor = await signIn(browser, site.url, { email: user, password });
  await noor.page.getByRole("combobox", { name: "Agent" }).selectOption("thrifty");
  await noor.send("Write it all up");
  await expect(noor.button("Copy answer")).toBeVisible();

  const budgets = [
    { name: "Tight", user, window: "month", usd: 0.16, cheaperModel: "pair/claude-haiku-5-5" },
    { name: "Words", user, window: "month", tokens: 1 },
    { name: "Zero", user, window: "month", tokens: 0 },
  ];
  await site.apply(JSON.stringify({ budgets }));
  await noor.page.reload();
  await expect(noor.page.getByText("To make “Tight” last, claude-haiku-5-5 answers")).toBeVisible();

  await noor.send("And once more");
  const card = noor.page.getByRole("region", { name: "Paused by a budget" });
  await expect(card).toContainText(/“Words”.*Too little is also left in.*“Zero”/);
  await noor.button("Ask for more").click();
  await expect(noor.button("Asked")).toBeVisible();
  await admin.page.goto(`${site.url}/admin/budgets`);
  const asked = admin.page.getByRole("region", { name: "Asked for more" });
  await expect(asked).toContainText("Words");
  await expect(asked).toContainText("Zero");
  await noor.page.close();
});
