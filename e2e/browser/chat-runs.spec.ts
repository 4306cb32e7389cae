import { expect } from "@playwright/test";
import { call, calls, fails, replies, says, text, thinking } from "@roundtrip/testkit";
import { Chat, gate, heldAtFifty, test, words } from "./chat-fixtures";

test("an empty reply is said to be empty, and the thread goes on", async ({ chat, mock }) => {
  mock.script(says("\n"), says("Here I am."));
  await chat.send("Hello?");
  await expect(chat.log).toContainText("The model's reply was empty.");
  await chat.send("Anyone there?");
  await expect(chat.log).toContainText("Here I am.");
});

test("thinking starts folded, and a secret is masked", async ({ chat, mock }) => {
  mock.script(replies([thinking("A key, it seems."), text("Please keep that private.")]));
  await chat.send(`Here is the key that I use: ${mock.apiKey}`);
  await expect(chat.log).toContainText("1 request");
  await expect(chat.log).toContainText("A secret was masked");
  await expect(chat.log).not.toContainText(mock.apiKey);
  await expect(chat.log).not.toContainText("A key, it seems.");
  await chat.button("Thinking").click();
  await expect(chat.log).toContainText("A key, it seems.");
});

test("thinking shows its latest line and the time, and outlasts Stop", async ({ chat, page, mock }) => {
  const thought = "First this.\nThen that.";
  mock.script(
    replies([thinking(`${thought} More.`)], { chunkChars: thought.length, fault: { after: 1, next: "hang" } }),
  );
  await chat.send("Think");
  const reply = chat.log.getByRole("article", { name: "Reply" });
  await expect(reply).toHaveText(/^Thinking\s*Then that\.$/);
  await expect(chat.log.getByRole("timer")).toHaveText(/^\d+ s$/);
  await chat.button("Stop").click();
  await expect(chat.log).toContainText(/Then that\.\s*Stopped/);
  await page.reload();
  await chat.button("Thinking").click();
  await expect(reply).toContainText("First this.");
});

test("a call that failed or was denied says so, with no tick", async ({ chat, page, mock }) => {
  await page.setViewportSize({ width: 390, height: 780 });
  mock.script(replies([call("read_file", "{}"), call("delete_file", { path: "a.md" })]), says("No luck."));
  await chat.send("Tidy up");
  await expect(chat.log).toContainText("No luck.");
  const failed = chat.log.getByRole("button", { name: /read_file.*Failed/ });
  await expect(failed.getByText("call read_file again")).toBeVisible();
  await chat.log.getByRole("button", { name: /delete_file.*Denied/ }).click();
  await expect(chat.log).toContainText("Denied by the rule “no-deleting”, version 1");
  await expect(chat.log).not.toContainText(/Allow|Ask|Held/);
});

test("after a refusal, a new thread is offered before Retry", async ({ chat, mock }) => {
  mock.script(says("I", { stopReason: "refusal" }));
  await chat.send("Hello");
  await expect(chat.log.getByRole("alert").locator("a, button")).toHaveText(["Start a new thread", "Retry"]);
});

test("a run pauses at its limit, and Continue resumes it", async ({ chat, page, mock }) => {
  mock.script(calls("list_dir", { path: "." }), says("Nothing there."));
  await page.getByRole("combobox", { name: "Agent" }).selectOption("hasty");
  await chat.send("What is there?");
  await expect(chat.log).toContainText(/Paused\..*request/);
  await expect(chat.threads.getByRole("link", { name: "What is there?" })).toContainText("Paused · request limit");
  await chat.button("Continue").click();
  await expect(chat.log).toContainText("Nothing there.");
});

test("a failure says what to do, and Retry goes on without repeating the message", async ({ chat, mock }) => {
  mock.script(fails(401), says("Back again."));
  await chat.send("Hello");
  await expect(chat.log.getByRole("alert")).toContainText(/key was refused/i);
  await expect(chat.log.getByRole("link", { name: "Connect a model" })).toHaveAttribute("href", "/agents?connect=1");
  await chat.button("Retry").click();
  await expect(chat.log).toContainText("Back again.");
  await expect(chat.log.getByRole("article", { name: "Your message" })).toHaveCount(1);
  await expect(chat.button("Retry")).toBeHidden();
});

test("a retry replaces the text that broke off, a long wait counts down, and a 429 holds up the next run", async ({
  chat,
  mock,
}) => {
  mock.script(
    says("A false start", { chunkChars: 7, fault: { after: 1, next: "reset" } }),
    says("The real answer."),
    fails(429, { headers: { "retry-after": "200" } }),
  );
  await chat.send("Hello");
  await expect(chat.log).toContainText("2 requests");
  await expect(chat.log.getByRole("article", { name: "Reply" })).toHaveText(["The real answer."]);
  await chat.send("More");
  await expect(chat.log).toContainText(/Trying again in \d+ s/);
  await chat.button("Stop").click();
  await expect(chat.log).toContainText("Stopped");
  await chat.send("And now?");
  await expect(chat.log).toContainText("Waiting for the provider, which asked Roundtrip to slow down");
  await chat.button("Stop").click();
  await expect(chat.button("Stop")).toBeHidden();
});

test("a reload at word 50 of 100 shows every word once", async ({ chat, page, mock }) => {
  const rest = gate();
  mock.script(heldAtFifty(rest.opened));
  await chat.send("Count");
  const reply = chat.log.getByRole("article", { name: "Reply" });
  await expect(reply).toHaveText(words.slice(0, 50).join(""));
  await page.reload();
  await expect(reply).toHaveText(words.slice(0, 50).join(""));
  rest.open();
  await expect(reply).toHaveText(words.join(""));
});

test("closing the tab does not end the run", async ({ chat, page, context, mock }) => {
  const rest = gate();
  mock.script(heldAtFifty(rest.opened));
  await chat.send("Count");
  await expect(chat.log).toContainText("w49");
  const url = page.url();
  await page.close();
  rest.open();
  await (await mock.received(1)).closed;

  const reopened = new Chat(await context.newPage());
  await reopened.page.goto(url);
  await expect(reopened.log).toContainText(/w99\s*1 request/);
});

test("a hidden tab lets go of its stream, says when it is reconnecting, and catches up", async ({
  chat,
  page,
  mock,
}) => {
  const rest = gate();
  mock.script(heldAtFifty(rest.opened));
  await chat.send("Count");
  await expect(chat.log).toContainText("w49");

  const released = page.waitForEvent("requestfailed", (request) => request.url().includes("threads.events"));
  await chat.setVisibility("hidden");
  await released;
  rest.open();
  await page.route(/threads\.events/, (route) => route.fulfill({ status: 502 }));
  await chat.setVisibility("visible");
  await expect(page.getByText("Reconnecting.")).toBeVisible();
  await page.route(/threads\.send/, (route) => route.abort());
  await chat.box.fill("Meanwhile");
  await chat.box.press("Enter");
  await expect(page.getByText("Roundtrip did not answer.")).toBeVisible();
  await page.unrouteAll();
  await expect(chat.log.getByRole("article", { name: "Reply" })).toHaveText(words.join(""));
  await expect(page.getByText("Reconnecting.")).toBeHidden();
  await expect(page.getByText("Roundtrip did not answer.")).toBeHidden();
  await expect(chat.box).toHaveValue("Meanwhile");
});

test("with seven tabs open the site still answers, and each tab catches up", async ({ chat, page, context, mock }) => {
  const rest = gate();
  mock.script(heldAtFifty(rest.opened));
  await chat.send("Count");
  await expect(chat.log).toContainText("w49");
  let front = chat;
  for (let tabs = 1; tabs < 7; tabs++) {
    await front.setVisibility("hidden");
    front = new Chat(await context.newPage());
    await front.page.goto(page.url());
    await expect(front.log).toContainText("w49");
  }
  mock.script(says("Still here."));
  await front.send("Are you there?");
  rest.open();
  await expect(front.log).toContainText("Still here.");
  await chat.setVisibility("visible");
  await expect(chat.log.getByRole("article", { name: "Reply" })).toHaveText([words.join(""), "Still here."]);
});

test("what people and models write stays text, and loads nothing", async ({ chat, page, mock }) => {
  const markup = `<img src="${mock.url}/tag.png"><b>bold</b>`;
  const markdown = [
    markup,
    `![chart](${mock.url}/chart.png)`,
    "| Cell |\n| - |\n| one<br>two `<br>` <u>three</u> |",
    "Outside<br>a table",
    "[press](javascript:void(0))",
    "```js\nlet a = '<i>';\n```",
  ];
  mock.script(says(markdown.join("\n\n")));
  const foreign: string[] = [];
  page.on("request", (request) => request.url().startsWith(mock.url) && foreign.push(request.url()));

  await chat.send(markup);
  await expect(chat.log).toContainText("1 request");
  const reply = chat.log.getByRole("article", { name: "Reply" });
  await expect(reply).toContainText(markup);
  await expect(reply).toContainText("Image not loaded: chart");
  await expect(reply.locator("pre")).toHaveText("let a = '<i>';");
  await expect(reply.getByRole("cell")).toHaveText("one two <br> <u>three</u>");
  await expect(reply.locator("br")).toHaveCount(1);
  await expect(chat.log.locator("img, b, i, a")).toHaveText(["Inspect"]);
  expect(foreign).toEqual([]);
});

test("the conversation follows a long reply until the reader scrolls up", async ({ chat, page, mock }) => {
  const rest = gate();
  const lines = words.map((word) => `${word}\n\n`).join("");
  mock.script(says(lines, { chunkChars: 6, fault: { after: 50, next: rest.opened } }));
  await chat.send("Count");
  await expect(chat.log.getByText("w49")).toBeInViewport();
  await chat.log.getByText("w49").hover();
  await page.mouse.wheel(0, -5_000);
  await expect(chat.log.getByText("w00")).toBeInViewport();
  rest.open();
  await expect(chat.log).toContainText("1 request");
  await expect(chat.log.getByText("w00")).toBeInViewport();
  await chat.button("Latest").click();
  await expect(chat.log.getByText("w99")).toBeInViewport();
});

test("a reply nested too deeply to parse is shown plain", async ({ chat, mock }) => {
  mock.script(says(`${">".repeat(5_000)} The bottom.`, { chunkChars: 6_000 }));
  await chat.send("Go deep");
  await expect(chat.log).toContainText(/The bottom\.\s*1 request/);
});

test("a request too long to lay out at once is still shown to the byte", async ({ chat, mock }) => {
  mock.script(says("Read."));
  await chat.send("ab🙂c".repeat(30_000));
  await chat.log.getByRole("button", { name: "1 request" }).click();
  await chat.panel.getByRole("button", { name: "View exact bytes" }).click();
  await chat.dialog.getByRole("tab", { name: "Raw" }).click();
  await expect.poll(() => chat.dialog.locator("pre").textContent()).toBe(mock.requests[0]?.bytes.toString());
  await chat.button("Jump to the end").click();
  const below = (pre: Element) => pre.getBoundingClientRect().bottom - window.innerHeight;
  await expect.poll(() => chat.dialog.locator("pre").evaluate(below)).toBeLessThan(0);
});
