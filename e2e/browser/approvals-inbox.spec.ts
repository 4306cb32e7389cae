import { expect, type Page } from "@playwright/test";
import { call, calls, replies, says, text } from "@roundtrip/testkit";
import { test } from "./chat-fixtures";

const clerk = { email: "clerk@example.com", password: "a long password" };

/** A second person, in a browser of their own that records its notifications. Their rules are for their own agent. */
const inboxTest = test.extend<{ approver: Page }>({
  async approver({ browser, chat, site, mock }, use) {
    const model = `mock-${new URL(mock.url).port}/claude-sonnet-5-6`;
    const asks = { agents: ["desk"], effect: "ask", approvers: ["clerks"] };
    const config = {
      users: [{ ...clerk, role: "member", groups: ["clerks"] }],
      agents: [{ name: "desk", model, tools: ["files", "shop.*"] }],
      rules: [
        { name: "desk-refunds", tool: "shop.refund", ...asks, reason: "A clerk signs off refunds." },
        { name: "desk-edits", tool: "write_file", ...asks, remember: true },
      ],
    };
    await site.apply(JSON.stringify(config));
    await chat.page.reload();
    await chat.page.getByRole("combobox", { name: "Agent" }).selectOption("desk");

    const context = await browser.newContext({ viewport: { width: 390, height: 780 } });
    await context.addInitScript(`window.Notification = class {
      static permission = "granted";
      static requestPermission = async () => "granted";
      constructor(title) { localStorage.shown = (localStorage.shown ?? "") + title + ";"; }
    }`);
    const page = await context.newPage();
    await page.goto(`${site.url}/sign-in?next=/approvals`);
    await expect(page.getByRole("button", { name: "Sign in" })).toBeEnabled();
    await page.getByLabel("Email").fill(clerk.email);
    await page.getByLabel("Password").fill(clerk.password);
    await page.getByLabel("Password").press("Enter");
    await expect(page.getByText("Nothing waits for you.")).toBeVisible();
    await use(page);
    await context.close();
  },
});

const button = (page: Page, name: string) => page.getByRole("button", { name, exact: true });
const badge = (page: Page) => page.getByRole("navigation", { name: "Main" }).getByRole("link", { name: /Approvals/ });
const firstWaiting = (page: Page) =>
  page.getByRole("navigation", { name: "Waiting for you" }).getByRole("link").first();
const overflowOf = (page: Page) => page.evaluate(() => document.documentElement.scrollWidth - window.innerWidth);

inboxTest(
  "an approver is notified once, sees the repeat, and edits the call on a phone",
  async ({ chat, approver, mock, shop }) => {
    await button(approver, "Notify me").click();
    const secondTab = await approver.context().newPage();
    for (const tab of [approver, secondTab]) await tab.goto(new URL("/agents", approver.url()).href);

    const refund = call("shop__refund", { order: "A-17" });
    mock.script(replies([text("It was charged twice."), refund, refund]), says("Refunded."));
    await chat.send("Refund order A-17");
    const cards = chat.log.getByRole("region", { name: "Approval of shop.refund" });
    await expect(cards.first()).toContainText(
      /Waiting for clerks to approve.*1 person in clerks can decide this\.They see/,
    );
    await expect(chat.button("Approve")).toHaveCount(0);
    for (const tab of [approver, secondTab]) await expect(badge(tab)).toHaveText("Approvals2 waiting");
    const shown = `Notifications are on;${"shop.refund needs your approval;".repeat(2)}`;
    await expect.poll(() => approver.evaluate("localStorage.shown")).toBe(shown);

    await badge(approver).click();
    await firstWaiting(approver).click();
    await expect(approver).toHaveURL(/\/approvals\?approval=/);
    await expect(approver.getByRole("region", { name: "What led up to it" })).toContainText(
      /Refund order A-17.*charged twice/,
    );
    await expect(approver.getByRole("region", { name: "Related calls" })).toContainText("the very same arguments");
    await expect(approver.getByRole("link", { name: "Open thread" })).toHaveCount(0);

    await button(approver, "Edit").click();
    await button(approver, "Edit as JSON").click();
    await approver.getByLabel("Arguments as JSON").fill("{}");
    await button(approver, "Approve as edited").click();
    const decision = approver.getByRole("region", { name: "Decision" });
    await expect(decision.getByRole("alert")).toContainText('"order" is missing');
    await button(approver, "Discard edit").click();
    await button(approver, "Edit").click();
    await approver.getByLabel("order", { exact: true }).fill("A-18");
    expect(await overflowOf(approver)).toBe(0);
    await button(approver, "Approve as edited").click();
    await decision.getByRole("link", { name: "Next" }).click();
    await approver.getByLabel("Note for the model").fill("Once is enough");
    await button(approver, "Deny").click();

    await expect(cards).toHaveText([
      /clerk@example.com approved this.*A-18/,
      /clerk@example.com denied this.*Once is enough/,
    ]);
    await expect(badge(approver)).toHaveText("Approvals");
    expect(shop.requests.map(({ body }) => `${body}`)).toEqual(['{"order":"A-18"}']);
    expect(await approver.evaluate("localStorage.shown")).toBe(shown);
  },
);

inboxTest(
  "a file change shows its diff, and its answer is remembered until it is revoked",
  async ({ chat, approver, mock }) => {
    const write = (content: string) => calls("write_file", { path: "notice.md", content });
    mock.script(write("Open at 9"), write("Open at 10"), says("Written."), write("Closed"));
    await chat.send("Write the notice");
    await firstWaiting(approver).click();
    await expect(approver.getByRole("insertion")).toHaveText("Open at 9");
    await approver.getByLabel("Remember the answer").selectOption("thread");
    await button(approver, "Approve").click();
    await expect(chat.log).toContainText(
      /remembered for this thread.*desk-edits v1.*Approved by a remembered answer.*Written\./,
    );

    const served = await approver.goto(new URL("/approvals?remembered", approver.url()).href);
    expect(served?.status()).toBe(200);
    await button(approver, "Revoke").click();
    await expect(approver.getByText("No answers are remembered")).toBeVisible();
    await chat.send("Now close it");
    await expect(chat.log.getByRole("deletion")).toHaveText("Open at 10");
    await chat.page.setViewportSize({ width: 390, height: 780 });
    expect(await overflowOf(chat.page)).toBe(0);
  },
);
