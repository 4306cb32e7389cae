import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import path from "node:path";
import { expect } from "@playwright/test";
import { startMailServer } from "@roundtrip/testkit/mail";
import { type Authority, createAuthority } from "@roundtrip/testkit/network";
import { Webhook } from "standardwebhooks";
import { startSite } from "../site";
import { test as chatTest } from "./chat-fixtures";

/** This product trusts a private CA, so that mail can go out over TLS. */
const test = chatTest.extend<object, { authority: Authority }>({
  authority: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
    async ({}, use) => {
      const folder = await mkdtemp(path.join(tmpdir(), "roundtrip-ca-"));
      await use(await createAuthority(folder, ["127.0.0.1"]));
      await rm(folder, { recursive: true });
    },
    { scope: "worker" },
  ],
  product: [
    async ({ authority }, use) => {
      const product = await startSite({ env: { NODE_EXTRA_CA_CERTS: authority.file } });
      await use(product);
      await product.stop();
    },
    { scope: "worker" },
  ],
});

for (const mode of ["starttls", "tls"] as const) {
  test(`an admin sets up mail over ${mode}, and a test reaches them`, async ({ chat, page, site, authority }) => {
    const login = { user: "agents", password: `a password for ${mode}` };
    const smtp = await startMailServer({ login, tls: { mode, authority } });
    await page.goto(`${site.url}/admin/notifications?edit=mail`);
    await chat.dialog.getByLabel("SMTP server").fill("127.0.0.1");
    await chat.dialog.getByLabel("Security").selectOption(mode);
    await chat.dialog.getByLabel("Port").fill(String(smtp.port));
    await chat.dialog.getByLabel("User").fill(login.user);
    await chat.dialog.getByLabel("From address").fill("agents@example.com");
    await chat.button("Save").click();
    await expect(chat.dialog.getByRole("alert")).toContainText("Give the password");
    await chat.dialog.getByLabel("Password").fill(login.password);
    await chat.button("Save").click();

    const card = page.getByRole("region", { name: "Mail" });
    await card.getByRole("button", { name: "Send a test" }).click();
    await expect(card).toContainText("The server accepted a mail to admin@example.com.");
    expect(smtp.mails).toMatchObject([{ recipients: ["admin@example.com"], user: "agents", encrypted: true }]);
    await smtp.close();
  });
}

test("the webhook is signed with the secret that the form showed, and a failure is listed", async ({
  chat,
  page,
  site,
  shop,
}) => {
  await page.goto(`${site.url}/admin/notifications`);
  const card = page.getByRole("region", { name: "Webhook" });
  await card.getByRole("button", { name: "Set up" }).click();
  await chat.dialog.getByLabel("Address").fill(`${shop.url}/hooks`);
  const secret = await chat.dialog.getByLabel("Signing secret").inputValue();
  await chat.dialog.getByLabel("Address").press("Enter");

  shop.script({ status: 503 });
  await card.getByRole("button", { name: "Send a test" }).click();
  await expect(card.getByRole("alert")).toHaveText("The receiver answered 503.");
  const { body, headers } = await shop.received(1);
  expect(new Webhook(secret).verify(body, headers)).toMatchObject({ type: "test" });

  await page.getByRole("combobox", { name: "Status" }).selectOption("Given up");
  await page.reload();
  await expect(page.getByRole("region", { name: "Recent deliveries" }).getByRole("listitem")).toHaveText([
    /answered 503/,
  ]);

  await chat.button("Remove the webhook settings").click();
  await chat.button("Remove").click();
  await expect(card.getByRole("button", { name: "Set up" })).toBeVisible();
});

test("the demo card “Publish and tell” sends nothing once it is declined", async ({ chat, page }) => {
  await page.getByRole("button", { name: /^Publish and tell/ }).click();
  await chat.log.getByRole("button", { name: /^Deny/ }).click();
  await expect(chat.log).toContainText(/The team has not been told.*4 requests/s);
  await expect(page.getByRole("complementary", { name: "Demo" })).toHaveText(/has received no message\.$/);
});

test("the demo card “Refund a duplicate charge” waits for the stand-in, and one refund arrives", async ({
  chat,
  page,
}) => {
  await page.getByRole("button", { name: /^Refund a duplicate charge/ }).click();
  const bench = page.getByRole("complementary", { name: "Demo" });
  await expect(bench).toContainText("has received no refund");
  await expect(chat.log.getByRole("button", { name: /^Approve/ })).toHaveText(["Approve as finance"]);
  await chat.button("Approve as finance").click();
  await expect(bench).toHaveText(/has received 1 refund\.\$240\.00 on order 1047$/);
  await expect(chat.log).toContainText(/Finance \(demo stand-in\).*I refunded \$240\.00/s);
});
