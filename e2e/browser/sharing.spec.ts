import { readFile } from "node:fs/promises";
import { type Browser, expect } from "@playwright/test";
import { says } from "@roundtrip/testkit";
import type { Site } from "../site";
import { Chat, gate, heldAtFifty, test, textFile } from "./chat-fixtures";

const password = "a long password";

async function signIn({ page }: Chat, email: string): Promise<void> {
  await expect(page.getByRole("button", { name: "Sign in", exact: true })).toBeEnabled();
  await page.getByLabel("Email").fill(email);
  await page.getByLabel("Password").fill(password);
  await page.getByLabel("Password").press("Enter");
}

async function arrive(browser: Browser, product: Site, email: string): Promise<Chat> {
  await product.apply(`users: [{ email: ${email}, role: member, groups: [support], password: ${password} }]`);
  const chat = new Chat(await browser.newPage({ viewport: { width: 1440, height: 900 } }));
  await chat.page.goto(`${product.url}/sign-in`);
  await signIn(chat, email);
  await expect(chat.page.getByText("Reviewers and admins can read every thread.")).toBeVisible();
  return chat;
}

test("a thread is watched, then joined, then closed, and the audit log tells of it", async ({
  chat,
  mock,
  browser,
  product,
}) => {
  test.slow();
  const { page } = chat;
  const ben = await arrive(browser, product, "ben@example.com");
  const reply = gate();
  mock.script(heldAtFifty(reply.opened), says("That is for Ben."));
  await chat.choose("files", textFile("plan.txt", "Ship on Friday."));
  await expect(chat.log).toContainText("plan.txt");
  await chat.send("Count for the team");

  await test.step("the owner shares it with a group", async () => {
    await chat.button("Share").click();
    await expect(chat.dialog).toContainText("discloses the whole journal");
    await chat.dialog.getByLabel("People or groups").fill("suport");
    await chat.dialog.getByRole("button", { name: "Share", exact: true }).click();
    await expect(chat.dialog.getByRole("alert")).toContainText("Nobody is in a group named suport");
    await chat.dialog.getByLabel("People or groups").fill("sup");
    await page.getByRole("option", { name: /support/ }).click();
    await chat.dialog.getByRole("button", { name: "Share", exact: true }).click();
    await expect(chat.dialog.getByRole("list", { name: "Who has access" })).toContainText("Everyone in support");
  });

  await test.step("a watcher follows it live, with nothing to press that would fail", async () => {
    await ben.button("Shared with me").click();
    await ben.threads.getByRole("link", { name: "Count for the team" }).click();
    await expect(ben.log).toContainText("w49");
    await expect(ben.page.getByRole("note")).toContainText("You are watching admin@example.com's thread.");
    await ben.panel.getByRole("tab", { name: "Files" }).click();
    await expect(ben.panel.getByRole("link", { name: "Download plan.txt" })).toBeVisible();
    await expect(
      ben.page.getByRole("button", { name: /^(Stop|Upload|Delete|Thread actions|Actions for)/ }),
    ).toHaveCount(0);
    await expect(ben.box).toHaveCount(0);
    await expect(ben.button("Everyone's")).toHaveCount(0);
  });

  await test.step("once he may join, his messages wait for their turn", async () => {
    await chat.dialog.getByLabel("What support can do").selectOption("join");
    await chat.button("Done").click();
    await ben.send("Never mind");
    await ben.button("Withdraw").click();
    await expect(chat.log).toContainText("Withdrawn before its turn.");
    await ben.send("And mine?");
    await expect(chat.log.getByRole("region", { name: "Waiting for its turn" })).toContainText("ben@example.com");
    reply.open();
    await expect(ben.log).toContainText(/w99.*And mine\?.*That is for Ben\./s);
    expect(JSON.stringify(mock.requests.map(({ body }) => body))).not.toContain("Never mind");
  });

  await test.step("taking the share away closes his page and his API stream", async () => {
    const headers = { authorization: `Bearer ${await product.token("ben@example.com")}` };
    const stream = await fetch(`${product.url}/api/v1${new URL(page.url()).pathname}/events`, { headers });
    expect(stream.status).toBe(200);
    await chat.button("Shared with support").click();
    await chat.button("Stop sharing with support").click();
    await expect(ben.page.getByText("This thread is no longer open to you")).toBeVisible();
    await stream.text();
  });

  await test.step("the audit log shows the change, and exports what is filtered", async () => {
    const threadId = new URL(page.url()).pathname.replace("/threads/", "");
    await page.goto(`${product.url}/admin/audit`);
    const log = page.getByRole("list", { name: "Audit log" });
    await page.getByLabel("Action").selectOption("thread");
    // The product is shared with other tests, whose threads are read too.
    await page.getByLabel("Subject").fill(threadId);
    await expect(log.getByRole("button", { name: "thread.read" })).toHaveCount(1);
    await expect(log.getByRole("button", { name: "thread.read" })).toContainText(/ben@example.com.*by: share/);
    await log.getByRole("button", { name: "watch → join" }).click();
    await page.reload();
    await expect(log.getByRole("row", { name: "group support" }).getByRole("cell")).toHaveText(["watch", "join"]);

    await page.getByLabel("Who").fill("ben@");
    await expect(log.getByRole("button", { name: "thread.shared" })).toHaveCount(0);
    const download = page.waitForEvent("download");
    await chat.button("Export").click();
    await page.getByRole("menuitem", { name: "CSV" }).click();
    const [, ...rows] = (await readFile(await (await download).path(), "utf8")).trim().split("\r\n");
    expect(rows).toEqual([expect.stringContaining('"ben@example.com","thread.read"')]);
  });
  await ben.page.close();
});

test("a deactivated person's open page signs out, and their draft does not pass to the next", async ({
  chat: admin,
  browser,
  product,
}) => {
  const chat = await arrive(browser, product, "cy@example.com");
  const { page } = chat;
  await chat.box.fill("A private thought");
  const { id } = await (await page.request.post(`${product.url}/api/v1/threads`, { data: { agent: "helper" } })).json();
  await page.goto(`${product.url}/threads/${id}`);
  await expect(page.getByText("Nothing here yet")).toBeVisible();

  const changed = await admin.page.request.patch(`${product.url}/api/v1/people/cy@example.com`, {
    data: { active: false },
  });
  expect(changed.status()).toBe(200);
  await expect(page).toHaveURL(/\/sign-in/);
  await expect(page.getByText("Your sign-in has ended.")).toBeVisible();

  await signIn(chat, "admin@example.com");
  await expect(page.getByRole("note")).toContainText("The audit log records your visit.");
  await page.getByRole("link", { name: "New thread", exact: true }).click();
  await expect(chat.box).toHaveValue("");
  await page.close();
});
