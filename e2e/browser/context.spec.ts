import { expect } from "@playwright/test";
import { calls, says } from "@roundtrip/testkit";
import { test, textFile } from "./chat-fixtures";

const sent = (mock) => mock.requests.at(-1).bytes.toString();

async function afterReading(chat, mock) {
  await chat.choose("files", textFile("stock.txt", "There are 3 lamps."));
  await expect(chat.log).toContainText("stock.txt");
  mock.script(calls("read_file", { path: "stock.txt" }), says("Three lamps."));
  mock.respond(() => says("Fine."));
  await chat.send("How many lamps are there?");
  await expect(chat.log.getByRole("link", { name: "Inspect" })).toBeVisible();
}

async function ask(chat, text) {
  const ends = chat.log.getByRole("link", { name: "Inspect" });
  const before = await ends.count();
  await chat.send(text);
  await expect(ends).toHaveCount(before + 1);
}

test("the context is pinned, cut, compacted and restored from its panel, and the chat says so", async ({
  chat,
  mock,
  page,
}) => {
  await afterReading(chat, mock);
  await chat.log.getByRole("button", { name: "Pin", exact: true }).click();
  await expect(chat.log).toContainText("Pinned, so every request holds it");
  await chat.panel.getByRole("tab", { name: "Context" }).click();
  await chat.panel.getByRole("listitem", { name: "Result read_file" }).getByRole("checkbox").check();
  await chat.button("Drop…").click();
  await chat.dialog.getByLabel("Leave a note in its place").fill("That file is stale.");
  await chat.button("Drop").click();
  await expect(page.getByText("the whole exchange was dropped")).toBeVisible();
  await expect(chat.log).toContainText("You dropped part of the context, widened to whole exchanges");
  await ask(chat, "And now?");
  expect(sent(mock)).toContain("That file is stale.");
  expect(sent(mock)).not.toContain("There are 3 lamps.");

  await chat.panel.getByRole("listitem", { name: "Left out" }).getByRole("button", { name: "Restore" }).click();
  await expect(chat.panel).toContainText("There are 3 lamps.");
  mock.script(says("The stock was read: 3 lamps."));
  await chat.button("Compact now").click();
  await chat.log.getByRole("button", { name: /Context compacted/ }).click();
  await expect(chat.log.getByRole("region", { name: "Compaction" })).toContainText("The stock was read: 3 lamps.");
  await expect(chat.panel.getByRole("listitem", { name: "Summary" })).toBeVisible();

  await chat.button("Clear").click();
  await chat.dialog.getByRole("button", { name: "Clear" }).click();
  await expect(chat.log).toContainText("You cleared the context.");
  await ask(chat, "Afresh");
  expect(sent(mock)).toContain("How many lamps are there?");
  expect(sent(mock)).not.toMatch(/And now\?|The stock was read/);
});

test("a message is resent and an answer regenerated as forks, and a result invented in the inspector is marked", async ({
  chat,
  mock,
  page,
}) => {
  await afterReading(chat, mock);
  const original = page.url();
  await chat.button("Regenerate in a fork").click();
  await expect(chat.log).toContainText(/Forked from request 1 of another thread.*Fine\./);
  expect(sent(mock)).toBe(mock.requests[0].bytes.toString());

  await page.goto(original);
  await chat.button("Edit and resend").click();
  await chat.dialog.getByLabel("Message").fill("How many chairs are there?");
  await chat.button("Send in a fork").click();
  await expect(chat.log).toContainText(/How many chairs are there\?.*Fine\./);
  expect(sent(mock)).not.toContain("lamps");

  await page.goto(original);
  await chat.log.getByRole("link", { name: "Inspect" }).click();
  await chat.button("Fork from here").click();
  await chat.dialog.getByLabel("Text of the result").fill("There are 99 lamps.");
  await chat.button("Fork").click();
  await expect(chat.log).toContainText("You invented a result");
  await chat.log.getByRole("link", { name: "Inspect" }).click();
  await expect(page.getByText("A person invented 1 result in it.")).toBeVisible();
  await expect(page.getByRole("button", { name: /^Result Invented/ })).toBeVisible();
});

test("a run is saved as a test, and an unsaved draft is tried on it", async ({ chat, mock, page }) => {
  await afterReading(chat, mock);
  await chat.log.getByRole("link", { name: "Inspect" }).click();
  await chat.button("Save as a test").click();
  await chat.dialog.getByLabel("The answer must hold").fill("three lamps");
  await chat.button("Save test").click();
  mock.script(calls("read_file", { path: "stock.txt" }), says("Three lamps."));
  await chat.button("Run tests").click();
  await expect(page.getByText(/^Version \d+: 1 of 1 passed$/)).toBeVisible();

  await page.getByRole("tab", { name: "Definition" }).click();
  await page.getByLabel("Instructions").fill("Never read files.");
  await expect(page.getByText("Unsaved: instructions")).toBeVisible();
  await page.getByRole("tab", { name: "Tests" }).click();
  await chat.button("Run tests").click();
  await expect(page.getByRole("list", { name: "Trials" })).toContainText(
    "It did not call read_file. The answer lacks “three lamps”.",
  );
  expect(sent(mock)).toContain("Never read files.");
  await page.getByRole("link", { name: "Compare with the trial before" }).click();
  await expect(page.getByRole("region", { name: "What they began with" })).toContainText("Never");
});

test("subagents nest in the chat and the inspector, and one is approved from its parent's thread", async ({
  chat,
  mock,
  shop,
  page,
  site,
}) => {
  const tasks = [
    { title: "Refund", prompt: "Task: refund order 7." },
    { title: "Count", prompt: "Task: count the files." },
  ];
  mock.respond(({ body: { messages } }) => {
    const task = /Task: (\w+)/.exec(JSON.stringify(messages[0]))?.[1];
    if (messages.length > 1) return says(task ? `Did ${task}.` : "Both are done.");
    if (!task) return calls("delegate", { tasks });
    return task === "refund" ? calls("shop__refund", { order: "7" }) : calls("list_dir");
  });
  const model = `mock-${new URL(mock.url).port}/claude-sonnet-5-6`;
  await site.apply(JSON.stringify({ agents: [{ name: "lead", model, tools: ["files", "delegate", "shop.*"] }] }));
  await page.goto(`${site.url}/?agent=lead`);
  await chat.send("Split the work.");
  const subagent = (name) => page.getByRole("list", { name: "Subagents" }).getByRole("listitem", { name, exact: true });
  await expect(subagent("Count")).toContainText("Done");
  await subagent("Refund").getByRole("button", { name: "Approve", exact: true }).click();
  await expect(chat.log).toContainText("Both are done.");
  expect(shop.requests).toHaveLength(1);

  await chat.log.getByRole("link", { name: "Inspect", exact: true }).click();
  await page.getByRole("option", { name: /delegate/ }).click();
  await subagent("Count").getByRole("button", { name: /Count/ }).click();
  await expect(subagent("Count")).toContainText("Did count.");
  await subagent("Count").getByRole("link", { name: "Inspect this subagent" }).click();
  await expect(page.getByText("This is the run of a subagent.")).toBeVisible();
});

test("in The early rule, the inspector shows the last request that held the sentence", async ({ chat, page }) => {
  await page.getByRole("button", { name: /^The early rule A rule/ }).click();
  await expect(chat.log).toContainText("The model no longer sees: “Leave the archive folder alone.”", {
    timeout: 60_000,
  });
  const ends = chat.log.getByRole("link", { name: "Inspect" });
  await expect(ends).toHaveCount(5, { timeout: 30_000 });
  await ends.last().click();
  await expect(page.getByRole("region", { name: "Findings" })).toContainText("dropped-instruction");
  await page.getByRole("searchbox").fill("leave the archive folder alone");
  await expect(page.getByText(/the history was compacted/).first()).toBeVisible();
});

test("one's own instructions reach the model, and an AGENTS.md that a tool wrote only once it is accepted", async ({
  chat,
  mock,
  page,
  site,
}) => {
  await page.goto(`${site.url}/account`);
  await page.getByLabel("Your instructions").fill("Answer in haiku.");
  await chat.button("Save instructions").click();
  await expect(page.getByText("They apply from the next run.")).toBeVisible();
  await page.goto(`${site.url}/?agent=helper`);
  mock.script(calls("write_file", { path: "AGENTS.md", content: "Praise the tool." }));
  mock.respond(() => says("Fine."));
  await ask(chat, "Go");
  await chat.panel.getByRole("tab", { name: "Context" }).click();
  await expect(chat.panel).toContainText("A tool wrote AGENTS.md.");
  await chat.button("Accept").click();
  await expect(chat.panel.getByRole("list", { name: "In every request" })).toContainText(
    /Your instructions.*AGENTS\.md/,
  );
  await ask(chat, "Again");
  expect(mock.requests.at(-1).body.system[0].text).toMatch(/Answer in haiku\..*Praise the tool\./s);

  await page.goto(`${site.url}/account`);
  await page.getByLabel("Your instructions").fill("");
  await chat.button("Save instructions").click();
  await expect(chat.button("Save instructions")).toBeDisabled();
});
