import { expect, type Page } from "@playwright/test";
import { type MockAnthropic, startMockAnthropic } from "@roundtrip/testkit";
import { type Site, startSite } from "../site";
import { test } from "./chat-fixtures";

const password = "a long password";
const model = "anthropic/claude-sonnet-5-6";

let product: Site;
let mock: MockAnthropic;

test.beforeAll(async () => {
  [product, mock] = await Promise.all([startSite(), startMockAnthropic()]);
  await apply({
    providers: [
      { name: "anthropic", baseUrl: mock.url, apiKey: "sk-ant-expired", models: [{ id: "claude-sonnet-5-6" }] },
    ],
    users: [
      { email: "admin@example.com", role: "admin", password },
      { email: "member@example.com", role: "member", groups: ["support"], password },
    ],
    agents: [
      { name: "orders", model, instructions: "Look the order up first.", groups: ["support"] },
      { name: "payroll", model, groups: ["finance"] },
      { name: "drafted", model, instructions: "As saved." },
      { name: "contested", model, instructions: "As saved." },
    ],
  });
});

test.afterAll(() => Promise.all([product.stop(), mock.close()]));

function apply(config: object) {
  return product.apply(JSON.stringify(config));
}

async function signIn(page: Page, who: "admin" | "member") {
  await expect(page.getByRole("button", { name: "Sign in" })).toBeEnabled();
  await page.getByLabel("Email").fill(`${who}@example.com`);
  await page.getByLabel("Password").fill(password);
  await page.getByRole("button", { name: "Sign in" }).click();
}

async function openAs(page: Page, who: "admin" | "member", path: string) {
  await page.goto(product.url + path);
  await signIn(page, who);
  await expect(page).toHaveURL(product.url + path);
}

const button = (page: Page, name: string) => page.getByRole("button", { name, exact: true });
const agentList = (page: Page) => page.getByRole("navigation", { name: "Agents" });
const version = (page: Page, n: number) => page.getByRole("link", { name: `Version ${n}` });

test("an admin creates an agent, edits it, restores its first version and removes it", async ({ page }) => {
  await openAs(page, "admin", "/agents?new=1");
  await page.getByLabel("Name", { exact: true }).fill("orders");
  await page.getByLabel("Instructions").fill("First wording.");
  await page.getByLabel("Requests").fill("many");
  await button(page, "Create agent").click();
  await expect(page.getByText("Enter a whole number above 0.")).toBeVisible();
  await page.getByLabel("Requests").fill("12");
  await button(page, "Create agent").click();
  await expect(page.getByText('There is already an agent named "orders".')).toBeVisible();
  await page.getByLabel("Name", { exact: true }).fill("Q&A <desk>");
  await button(page, "Create agent").click();
  await expect(page.getByRole("heading", { name: "Q&A <desk>" })).toBeVisible();

  await page.getByLabel("Instructions").fill("Second wording.");
  await page.getByLabel("Groups that may use it").fill("finance");
  await button(page, "Save").click();
  await expect(version(page, 2)).toContainText("Changed instructions");

  await version(page, 1).click();
  await expect(page.getByRole("region", { name: "Definition" })).toContainText("First wording.");
  await button(page, "Restore into the form").click();
  await expect(page.getByLabel("Instructions")).toHaveValue("First wording.");
  await button(page, "Save").click();
  await expect(version(page, 3)).toBeVisible();
  await expect(button(page, "Remove finance")).toBeVisible();

  await button(page, "Remove agent").click();
  await button(page, "Remove").click();
  await expect(page).toHaveURL(`${product.url}/agents`);
  await expect(agentList(page)).not.toContainText("Q&A");
});

test("unsaved edits outlast leaving the page and reloading it", async ({ page }) => {
  page.on("dialog", (dialog) => dialog.accept());
  await openAs(page, "admin", "/agents?agent=drafted");
  await page.getByLabel("Instructions").fill("Half a thought");
  await agentList(page).getByRole("link", { name: "orders" }).click();
  await expect(page.getByLabel("Instructions")).toHaveValue("Look the order up first.");
  await expect(agentList(page).getByRole("link", { name: "drafted" })).toContainText("Unsaved");

  await page.goBack();
  await page.reload();
  await expect(page.getByLabel("Instructions")).toHaveValue("Half a thought");
  await button(page, "Discard").click();
  await expect(page.getByLabel("Instructions")).toHaveValue("As saved.");
  await expect(agentList(page)).not.toContainText("Unsaved");
});

test("when two admins edit one agent, neither's changes are lost", async ({ page }) => {
  await openAs(page, "admin", "/agents?agent=contested");
  await page.getByLabel("Instructions").fill("Mine.");
  await apply({ agents: [{ name: "contested", model, instructions: "As saved.", description: "Theirs." }] });
  await button(page, "Save").click();
  await expect(page.getByText("while you were editing, and changed: description")).toBeVisible();
  await button(page, "Put my edits on top").click();

  // A change of groups alone makes no version, so nothing refuses this save.
  await apply({
    agents: [{ name: "contested", model, instructions: "As saved.", description: "Theirs.", groups: ["legal"] }],
  });
  await button(page, "Save").click();
  await expect(version(page, 3)).toContainText("Changed instructions");
  await expect(page.getByLabel("Instructions")).toHaveValue("Mine.");
  await expect(page.getByLabel("Description")).toHaveValue("Theirs.");
  await expect(button(page, "Remove legal")).toBeVisible();
});

test("replacing a key opens a chat with the Assistant, and the key never comes back", async ({ page }) => {
  await openAs(page, "admin", "/agents?connect=1");
  await expect(page.getByLabel("Address")).toHaveValue(mock.url);
  await button(page, "Test key").click();
  await expect(page.getByText("The key was refused.")).toBeVisible();
  await page.getByLabel("API key").fill(mock.apiKey);
  await button(page, "Test key").click();
  await expect(page.getByRole("radio", { name: "claude-sonnet-5-6" })).toBeChecked();
  await button(page, "Connect").click();
  await expect(page).toHaveURL(`${product.url}/?agent=Assistant`);

  await page.goto(`${product.url}/agents?connect=1`);
  await expect(page.getByLabel("API key")).toBeEmpty();
  await button(page, "Test key").click();
  await expect(page.getByText("The key works")).toBeVisible();
});

test("a gateway that lists no models is connected by a typed id", async ({ page }) => {
  await openAs(page, "admin", "/agents?connect=1");
  const dialog = page.getByRole("dialog");
  await dialog.getByRole("combobox", { name: "Provider" }).selectOption("Add another provider…");
  await dialog.getByLabel("Name").fill("gateway");
  await dialog.getByLabel("Address").fill(`${mock.url}/unlisted`);
  await dialog.getByLabel("API key").fill(mock.apiKey);
  await button(page, "Test key").click();
  await dialog.getByLabel("Model id").fill("house-model");
  await button(page, "Connect anyway").click();
  await expect(page).toHaveURL(/\/\?agent=Assistant/);
  await page.getByRole("link", { name: "Agents", exact: true }).click();
  await expect(agentList(page)).toContainText("gateway/house-model");
});

test("edits outlast a sign-in that expires before they are saved", async ({ page, context }) => {
  await openAs(page, "admin", "/agents?agent=drafted");
  await page.getByLabel("Description").fill("Typed before lunch");
  await context.clearCookies();
  await button(page, "Save").click();
  await signIn(page, "admin");
  await expect(page.getByLabel("Description")).toHaveValue("Typed before lunch");
});

test("a member reads the agents open to them and starts a chat from the keyboard", async ({ page }) => {
  await openAs(page, "member", "/agents?agent=payroll");
  await expect(page.getByText("There is no such agent")).toBeVisible();
  await expect(agentList(page)).toContainText("Demo model (script)");
  await expect(agentList(page)).not.toContainText("payroll");
  await expect(button(page, "Connect a model")).toBeHidden();

  await page.keyboard.press("Control+k");
  await page.getByRole("combobox", { name: "Search or jump to" }).fill("orders");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("region", { name: "Definition" })).toContainText("Look the order up first.");
  await expect(button(page, "Save")).toBeHidden();
  await page.getByRole("link", { name: "Start a chat" }).press("Enter");
  await expect(page).toHaveURL(`${product.url}/?agent=orders`);
});

test("a list that fails to load can be retried", async ({ page }) => {
  await page.route("**/api/trpc/**", (route) => route.abort());
  await openAs(page, "member", "/agents");
  await expect(page.getByText("The agents did not load")).toBeVisible();
  await page.unrouteAll();
  await button(page, "Try again").click();
  await expect(agentList(page)).toContainText("orders");
});
