import { test as base, expect, type Page } from "@playwright/test";
import { type MockAnthropic, says, startMockAnthropic } from "@roundtrip/testkit";
import { type Product, startProduct } from "@roundtrip/testkit/product";

const admin = { email: "admin@example.com", password: "a long password" };

const test = base.extend<{ product: Product; mock: MockAnthropic }>({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
  product: async ({}, use) => {
    const product = await startProduct();
    await use(product);
    await product.stop();
  },
  // biome-ignore lint/correctness/noEmptyPattern: as above
  mock: async ({}, use) => {
    const mock = await startMockAnthropic();
    await use(mock);
    await mock.close();
  },
});

async function submitCredentials(page: Page, password = admin.password) {
  await expect(page.locator("button[type=submit]")).toBeEnabled();
  await page.getByLabel("Email").fill(admin.email);
  await page.getByLabel("Password").fill(password);
  await page.getByLabel("Password").press("Enter");
}

test("a newcomer gets from the printed link to an answer, past every slip on the way", async ({
  page,
  product,
  mock,
}) => {
  const origins = new Set<string>();
  page.on("request", (request) => origins.add(new URL(request.url()).origin));

  await test.step("only the printed link creates the admin", async () => {
    await page.goto(product.url);
    await expect(page.getByRole("heading", { name: "Open your set-up link" })).toBeVisible();
    await page.goto(`${product.url}/setup?token=mistyped`);
    await submitCredentials(page);
    await expect(page.getByText("The set-up token is missing or wrong.")).toBeVisible();

    await page.goto(String(product.setupLink));
    await submitCredentials(page, "short");
    await expect(page.getByText("Use at least 8 characters.")).toBeVisible();
    await submitCredentials(page);
    await expect(page).toHaveURL(`${product.url}/setup`);
    await page.reload();
    await expect(page.getByRole("heading", { name: "Connect a model" })).toBeVisible();
  });

  await test.step("a refused key is explained, and a good one lists priced models", async () => {
    await expect(page.getByRole("button", { name: "Test key" })).toBeEnabled();
    await page.getByLabel("Address").fill(mock.url);
    await page.getByLabel("API key").fill("sk-ant-mistyped");
    await page.getByRole("button", { name: "Test key" }).click();
    await expect(page.getByText("The key was refused.")).toBeVisible();
    await expect(page.getByRole("button", { name: "Connect anyway" })).toBeHidden();

    await page.getByLabel("API key").fill(mock.apiKey);
    await page.getByRole("button", { name: "Test key" }).click();
    await page.getByRole("radio", { name: /claude-opus-5-6.*\$/ }).check();
    await page.getByRole("button", { name: "Connect", exact: true }).click();
  });

  await test.step("caps are proposed, also after a reload, and can be skipped", async () => {
    await expect(page.getByLabel("Each person, per day")).toHaveValue("$10");
    await page.reload();
    await page.getByRole("link", { name: "Go on without caps" }).click();
    await expect(page).toHaveURL(`${product.url}/?agent=Assistant`);
  });

  mock.script(says("Hello from the mock."));
  await page.getByRole("textbox", { name: "Message" }).fill("Hello");
  await page.getByRole("button", { name: "Send" }).click();
  await expect(page.getByRole("log", { name: "Conversation" })).toContainText("Hello from the mock.");
  expect(mock.requests[0]?.body?.model).toBe("claude-opus-5-6");

  await page.keyboard.press("Control+k");
  await page.getByRole("combobox", { name: "Search or jump to" }).fill("hell");
  await expect(page.getByRole("option", { name: /^Hello/ })).toHaveAttribute("aria-selected", "true");
  expect([...origins]).toEqual([product.url]);
});

test("the demo needs no key, and signing in returns to the page that was asked for", async ({ page, product }) => {
  await page.goto(String(product.setupLink));
  await submitCredentials(page);
  await page.getByRole("link", { name: "Try the demo" }).click();
  await expect(page).toHaveURL(`${product.url}/?agent=demo`);
  await expect(page.getByRole("textbox", { name: "Message" })).toBeVisible();

  await page.getByRole("button", { name: `Account: ${admin.email}` }).click();
  await page.getByRole("menuitem", { name: "Sign out" }).click();
  await expect(page).toHaveURL(`${product.url}/sign-in`);
  await page.goto(String(product.setupLink));
  await expect(page).toHaveURL(`${product.url}/sign-in`);

  await page.goto(`${product.url}/agents?agent=demo`);
  await submitCredentials(page, "the wrong password");
  await expect(page.getByText("That email and password do not match.")).toBeVisible();
  await submitCredentials(page);
  await expect(page).toHaveURL(`${product.url}/agents?agent=demo`);
});
