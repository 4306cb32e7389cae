import { expect } from "@playwright/test";
import { type MockConnector, startMockConnector } from "@roundtrip/testkit";
import { type Site, startSite } from "../site";
import { test } from "./chat-fixtures";

const password = "a long password";
const token = "shop-token-0123456789";

let product: Site;
let shop: MockConnector;

test.beforeAll(async () => {
  [product, shop] = await Promise.all([startSite(), startMockConnector()]);
  await product.apply(`users: [{ email: admin@example.com, role: admin, password: ${password} }]`);
  shop.respond(({ headers }) => ({ body: { seen: headers.authorization } }));
});

test.afterAll(() => Promise.all([product.stop(), shop.close()]));

test("an admin builds a connector, tries its action, accepts its rule, gives it to an agent and removes it", async ({
  page,
}) => {
  const button = (name: string) => page.getByRole("button", { name, exact: true });
  const field = (label: string) => page.getByLabel(label, { exact: true });
  await page.goto(`${product.url}/admin/connectors?new=1`);
  await expect(button("Sign in")).toBeEnabled();
  await field("Email").fill("admin@example.com");
  await field("Password").fill(password);
  await button("Sign in").click();

  await field("Name").fill("shop");
  await field("Base address").fill(shop.url);
  await button("Add header").click();
  await field("Value of Authorization").fill(`Bearer ${token}`);
  await button("Add tool").click();
  await field("Tool name").fill("refund");
  await field("Method").selectOption("POST");
  await field("Path").fill("/orders/{order_id}/refund");
  await field("Kind").selectOption("Whole number");
  const warning = page.getByText('"order_id" has no description or format');
  await expect(warning).toBeVisible();
  await field("Parameter description").fill("The order's number.");
  await expect(warning).toBeHidden();
  expect(await page.evaluate(() => JSON.stringify(sessionStorage))).not.toContain(token);

  await button("Try refund").click();
  await field("order_id").fill("9007199254740993");
  await button("Show the request").click();
  await expect(field("Request")).toContainText(`POST ${shop.url}/orders/9007199254740993/refund`);
  expect(shop.requests).toEqual([]);
  await button("Send it for real").click();
  await expect(field("Answer")).toContainText('"seen": "Bearer [secret masked by Roundtrip]"');
  await button("Close").click();

  await expect(field("Rule for shop.refund")).toHaveValue("ask");
  await button("Create connector").click();
  await expect(page.getByText("Created shop and added 1 rule")).toBeVisible();
  await expect(field("Rules")).toContainText("ask-shop__refund");
  await field("Agent to add it to").selectOption("demo");
  await button("Add to agent").click();
  await expect(page.getByRole("link", { name: "demo All tools" })).toBeVisible();

  await field("Base address").fill("https://elsewhere.test");
  await expect(page.getByText("Give the headers again for the new address.")).toBeVisible();
  await field("Base address").fill(`${shop.url}/v2`);
  await button("Save").click();
  await expect(page.getByText("Saved shop", { exact: true })).toBeVisible();
  await expect(button("Replace Authorization")).toBeVisible();

  await page.getByLabel("Its answers are untrusted").check();
  await expect(page.getByText("Unsaved: trust")).toBeVisible();
  await button("Save").click();
  await expect(page.getByText("Changes need no restart.")).toBeVisible();
  await expect(page.getByLabel("Its answers are untrusted")).toBeChecked();

  await button("Remove connector").click();
  await button("Remove").click();
  await expect(page.getByRole("link", { name: "Connect an API" })).toBeVisible();
  expect(shop.requests).toHaveLength(1);
});
