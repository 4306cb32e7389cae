import { expect, type Page } from "@playwright/test";
import { says } from "@roundtrip/testkit";
import { startIdentityProvider } from "@roundtrip/testkit/oidc";
import { test } from "./chat-fixtures";
import { collectViolations } from "./violations";

const button = (page: Page, name: string) => page.getByRole("button", { name, exact: true });

test.describe("the content security policy", () => {
  test("blocks nothing that the screens need", async ({ chat, page, mock, site }) => {
    mock.script(says("| a |\n| - |\n| b |\n\n```ts\nconst a = 1;\n```\n\n![chart](/chart.png) The end."));
    await chat.send("Show me");
    await expect(chat.log).toContainText("The end.");
    await page.keyboard.press("Control+k");
    await expect(chat.dialog).toBeVisible();

    await page.goto(`${site.url}/admin/sign-in`);
    const admin = page.getByRole("navigation", { name: "Admin" }).getByRole("link");
    await expect(admin.first()).toBeVisible();
    const sections = await admin.evaluateAll((links) => links.map((link) => link.getAttribute("href")));
    for (const path of ["/agents?agent=helper", "/approvals", "/account", ...sections]) {
      expect((await page.goto(site.url + path)).status(), path).toBe(200);
      await expect(page.getByRole("status", { name: /^Loading/ })).toHaveCount(0);
      await expect(async () => {
        await page.getByRole("button", { name: /^Account/ }).click();
        await expect(page.getByRole("menu")).toBeVisible({ timeout: 1_000 });
      }).toPass();
    }
    await page.goto(`${site.url}/no-such-page`);
    await page.getByRole("link", { name: "Go to Chat" }).click();
    await expect(chat.box).toBeVisible();
    expect(chat.violations).toEqual([]);
  });

  test("lets no injected script run, on any kind of page", async ({ page, site, mock }) => {
    await site.apply("users: [{ email: admin@example.com, role: admin }]");
    const violations = await collectViolations(page);
    const injected = `<script>window.ran = 1</script><img src="${mock.url}/leak" onerror="window.ran = 1">`;
    const policies = new Set();
    for (const path of ["/sign-in", "/no-such-page", "/set-password"]) {
      await page.route(site.url + path, async (route) => {
        const response = await route.fetch();
        await route.fulfill({ response, body: (await response.text()).replace("</body>", `${injected}</body>`) });
      });
      const headers = (await page.goto(site.url + path)).headers();
      await expect
        .poll(() => violations.filter((line) => line.endsWith(path)).map((line) => line.split(" ")[0]))
        .toEqual(expect.arrayContaining(["script-src-elem", "script-src-attr", "img-src"]));
      expect(await page.evaluate(() => "ran" in window)).toBe(false);
      expect(headers).toMatchObject({
        "content-security-policy": expect.stringMatching(/script-src 'nonce-\S+' 'strict-dynamic';.*ancestors 'none'/),
        "referrer-policy": "same-origin",
        "x-content-type-options": "nosniff",
      });
      policies.add(headers["content-security-policy"]);
    }
    expect(policies.size).toBe(3);
  });
});

test("an admin sets single sign-on up, tries it and turns passwords off", async ({ chat, page, product, browser }) => {
  const provider = await startIdentityProvider({ redirectUri: `${product.url}/api/auth/callback/oidc` });
  const person = (name: string, claims = {}) => ({
    sub: name,
    email: `${name}@example.com`,
    email_verified: true,
    ...claims,
  });
  const passwords = page.getByRole("checkbox", { name: "Email and password" });
  async function save() {
    await button(page, "Save").click();
    await expect(page.getByText("Changes apply from the next sign-in.")).toBeVisible();
  }
  try {
    await page.goto(`${product.url}/admin/sign-in`);
    await page.getByRole("checkbox", { name: /^Single sign-on/ }).check();
    await expect(page.getByRole("textbox", { name: "Redirect address" })).toHaveValue(/\/api\/auth\/callback\/oidc$/);
    await page.getByLabel("Issuer").fill(provider.issuer);
    await page.getByLabel("Client ID").fill(provider.clientId);
    await page.getByLabel("Client secret").fill("wrong");
    await button(page, "Check the connection").click();
    await expect(page.getByText("refuses this client ID and secret")).toBeVisible();
    await page.getByLabel("Client secret").fill(provider.clientSecret);
    await page.getByLabel("Scopes").fill("openid email groups");
    await page.getByLabel("Button label").fill("Continue with Acme");
    await page.getByLabel("Allowed domains").fill("example.com");
    await page.getByLabel("Groups claim").fill("groups");
    await button(page, "Check the connection").click();
    await expect(page.getByText("has no objection to this client")).toBeVisible();
    await save();
    await expect(passwords).toBeDisabled();

    provider.answerAs(person("admin", { email_verified: false }));
    await button(page, "Try signing in").click();
    await expect(page.getByText("does not say that your email address is verified")).toBeVisible();
    await page.getByRole("link", { name: "Go back" }).click();
    await expect(page.getByText("does not say that admin@example.com is verified")).toBeVisible();
    provider.answerAs(person("admin"));
    await button(page, "Try signing in").click();
    await expect(page.getByText("last let in admin@example.com")).toBeVisible();
    await passwords.uncheck();
    await save();
    expect(chat.violations).toEqual([]);

    // By another name than the public address, to which the provider returns.
    const visitor = await browser.newPage();
    await visitor.goto(`${product.url.replace("127.0.0.1", "localhost")}/agents`);
    provider.answerAs(null);
    await button(visitor, "Continue with Acme").click();
    await expect(visitor.getByText("or you cancelled there")).toBeVisible();
    await expect(visitor.getByLabel("Password")).toHaveCount(0);
    provider.answerAs(person("ada", { groups: ["Finance"] }));
    await button(visitor, "Continue with Acme").click();
    await button(visitor, "Account: ada@example.com").click();
    await expect(visitor.getByRole("menu")).toContainText("finance");
    expect(visitor.url()).toContain(`${product.url}/agents`);

    await visitor.getByRole("menuitem", { name: "Sign out" }).click();
    await expect(button(visitor, "Continue with Acme")).toBeVisible();
    await visitor.goto(`${product.url}/api/auth/callback/oidc?code=another&state=browser`);
    await expect(visitor.getByText("began in another tab or browser")).toBeVisible();
    await visitor.close();
  } finally {
    await provider.close();
    await product.apply("signIn: { passwords: true }");
  }
});
