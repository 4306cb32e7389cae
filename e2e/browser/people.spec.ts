import { type Browser, expect, type Page } from "@playwright/test";
import { type Product, startProduct } from "@roundtrip/testkit/product";
import { test } from "./chat-fixtures";

const password = "a long password";

let product: Product;

test.beforeAll(async () => {
  product = await startProduct();
});

test.afterAll(() => product.stop());

const button = (page: Page, name: string) => page.getByRole("button", { name, exact: true });
const field = (page: Page, label: string) => page.getByLabel(label, { exact: true });

/** Opens a link in a browser of its own, which must send the secret in no address and no header. */
async function accept(browser: Browser, link: string): Promise<Page> {
  const page = await (await browser.newContext({ permissions: ["clipboard-read", "clipboard-write"] })).newPage();
  const sent: string[] = [];
  page.on("request", (request) => sent.push(request.url().split("#")[0], ...Object.values(request.headers())));
  await page.goto(link);
  await field(page, "Password").fill(password);
  await button(page, "Save and sign in").click();
  await expect(page.getByRole("button", { name: /^Account:/ })).toBeVisible();
  expect(sent.join("\n") + product.output()).not.toContain(new URL(link).hash.slice(1));
  return page;
}

function api(token: string, method: string, path: string, body?: object): Promise<Response> {
  const headers = { authorization: `Bearer ${token}` };
  return fetch(`${product.url}/api/v1${path}`, { method, headers, body: JSON.stringify(body) });
}

test("a recovered admin invites a list; one person joins, makes a token, is edited and is deactivated", async ({
  browser,
}) => {
  const admin = await accept(
    browser,
    (await product.cli("admin", "recover", "--user", "admin@example.com")).stdout.trim(),
  );
  await admin.goto(`${product.url}/admin/people`);

  await button(admin, "Invite people").click();
  await field(admin, "Email addresses").fill("Ada L <Ada@example.com>; admin@example.com\nbob@example");
  await field(admin, "Groups").last().fill("support");
  await expect(field(admin, "Preview")).toContainText('"bob@example" is not a whole email address');
  await button(admin, "Invite 1 person").click();
  await button(admin, "Fix the list").click();
  await field(admin, "Email addresses").press("Control+End");
  await admin.keyboard.type(".com");
  await expect(field(admin, "Preview")).toContainText("bob@example.com");
  await button(admin, "Invite 1 person").click();
  await button(admin, "Copy all links").click();
  await expect(admin.getByText("Copied 2 links")).toBeVisible();
  const copied = (await admin.evaluate(() => navigator.clipboard.readText())).split("\n");
  const links = Object.fromEntries(copied.map((line) => line.split("\t")));
  await button(admin, "Done").click();

  const ada = await accept(browser, links["ada@example.com"]);
  await ada.goto(links["ada@example.com"]);
  await expect(ada.getByRole("heading")).toHaveText("This link does not work");
  await ada.goto(`${product.url}/account`);
  await expect(ada.getByText("Reviewers and admins can read all of your threads")).toBeVisible();
  await field(ada, "Current password").fill(password);
  await field(ada, "New password").fill("another long password");
  await button(ada, "Change password").click();
  await expect(ada.getByText("Your password is changed")).toBeVisible();
  await field(ada, "Name").fill("Nightly report");
  await button(ada, "Create token").click();
  const token = await field(ada, "Your new token").inputValue();
  const thread = await (await api(token, "POST", "/threads", { agent: "demo" })).json();
  const stream = await api(token, "GET", `/threads/${thread.id}/events`);
  expect(stream.status).toBe(200);

  const made = await product.cli("token", "create", "--user", "admin@example.com", "--name", "Sync", "--days", "2");
  const adminToken = made.stdout.trim();
  const [{ name, createdAt, expiresAt }] = (await (await api(adminToken, "GET", "/tokens")).json()).items;
  expect([name, Math.round((Date.parse(expiresAt) - Date.parse(createdAt)) / 86_400_000)]).toEqual(["Sync", 2]);

  await button(admin, "ada@example.com").click();
  await expect(button(admin, "Revoke Nightly report")).toBeVisible();
  await field(admin, "Role").selectOption("reviewer");
  expect((await api(adminToken, "PATCH", "/people/ada@example.com", { groups: ["finance"] })).status).toBe(200);
  await button(admin, "Save").click();
  await expect(admin.getByText("is now: Member, in finance")).toBeVisible();
  await button(admin, "Discard").click();
  await admin.getByRole("combobox", { name: "Groups" }).fill("sup");
  await admin.getByRole("option", { name: /support/ }).click();
  await button(admin, "Save").click();
  await expect(admin.getByText("Saved ada@example.com")).toBeVisible();
  expect(await (await api(adminToken, "GET", "/people/ada@example.com")).json()).toMatchObject({
    role: "member",
    groups: ["finance", "support"],
  });

  await button(admin, "Deactivate").click();
  await admin.getByRole("alertdialog").getByRole("button", { name: "Deactivate" }).click();
  await expect(button(admin, "Reactivate")).toBeVisible();
  expect((await api(token, "GET", "/threads")).status).toBe(401);
  // The body of a stream is complete only once the server has closed it.
  await stream.text();
  await ada.reload();
  await expect(ada).toHaveURL(/\/sign-in/);
});

test("guesses end in a 429 that says when to try again, whatever address the client claims", async ({ request }) => {
  const { csrfToken } = await (await request.get(`${product.url}/api/auth/csrf`)).json();
  const replies = [];
  for (let n = 0; n < 11; n++) {
    const form = { csrfToken, email: "nobody@example.com", password: "a guess", json: "true" };
    const headers = { "x-forwarded-for": `203.0.113.${n}` };
    replies.push(await request.post(`${product.url}/api/auth/callback/credentials`, { form, headers }));
  }
  expect(replies.map((reply) => reply.status())).toEqual([...Array(10).fill(401), 429]);
  expect(Number(replies[10].headers()["retry-after"])).toBeGreaterThan(0);
});
