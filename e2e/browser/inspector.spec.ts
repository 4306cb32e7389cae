import { readFile } from "node:fs/promises";
import { expect } from "@playwright/test";
import { calls, says } from "@roundtrip/testkit";
import { gate, heldAtFifty, signIn, test, textFile } from "./chat-fixtures";

const member = { email: "mia@example.com", password: "a long password" };
const markup = '<img src=x onerror="alert(1)"> **bold**';

function partsOf(page) {
  return {
    row: (name) => page.getByRole("listbox", { name: "Waterfall" }).getByRole("option", { name }),
    pane: (n) => page.getByRole("region", { name: `Request ${n}`, exact: true }),
    tab: (name) => page.getByRole("tab", { name }).click(),
    runs: page.getByRole("list", { name: "Runs", exact: true }).getByRole("listitem"),
    findings: page.getByRole("region", { name: "Findings" }),
  };
}

test("an admin watches a member's run live, and reads request 2 while request 3 streams", async ({
  chat,
  page,
  browser,
  site,
  mock,
}) => {
  const { row, pane, tab, runs, findings } = partsOf(page);
  const [first, third] = [gate(), gate()];
  mock.script(
    calls(
      "write_file",
      { path: "total.txt", content: `The total is 1250.50 ${markup}` },
      { chunkChars: 4, fault: { after: 1, next: first.opened } },
    ),
    calls("read_file", { path: "total.txt" }),
    heldAtFifty(third.opened),
  );
  await site.apply(JSON.stringify({ users: [member] }));
  await page.getByRole("link", { name: "Runs" }).click();
  const mia = await signIn(browser, site.url, member);
  await mia.page.getByRole("combobox", { name: "Agent" }).selectOption("helper");
  await mia.send("Note the quarter's total");

  await expect(runs.first()).toContainText(/Note the quarter's total.*mia@example.com.*Running/);
  await runs.first().getByRole("link").click();
  await expect(row(/^Request/)).toHaveText([/Request 1.*Streaming/]);
  first.open();
  await expect(row(/^Request/)).toHaveText([/Request 1/, /Request 2/, /Request 3.*Streaming/]);
  await tab("Reply");
  await expect(pane(3)).toContainText("w40");

  await row(/^Request 2/).click();
  await tab("Readable");
  await expect(pane(2).getByRole("listitem")).toHaveText([
    /^Instructions/,
    /^Tools/,
    /^Note/,
    /^Message/,
    /^Call New/,
    /^Result New/,
  ]);
  await expect(pane(2)).toContainText("<img src=x");
  await expect(pane(2).locator("img")).toHaveCount(0);
  await tab("Changes");
  await expect(pane(2)).toContainText("Since request 1: 2 blocks appended.The cache prefix is intact");
  await tab("Raw");
  await expect(pane(2)).toContainText("SHA-256 verified");
  const saved = page.waitForEvent("download");
  await pane(2).getByRole("link", { name: "Download the exact bytes" }).click();
  expect(JSON.parse(await readFile(await (await saved).path(), "utf8"))).toEqual(mock.requests[1].body);
  await expect(row(/^Request 3/)).toContainText("Streaming");

  third.open();
  await expect(row(/^Request 3/)).toContainText("Answer");
  await expect(pane(2)).toBeVisible();
  await expect(findings).toContainText("FindingsNone");
  await page.getByRole("searchbox", { name: "Did the model see this?" }).fill("THE TOTAL is");
  await expect(page.getByRole("region", { name: "Where the phrase was" })).toContainText("Yes. Requests 2–3 held it.");
  expect(chat.violations).toEqual([]);
  await mia.page.close();
});

test("the cause in Slow and fast is named and priced, beside the fast run", async ({ chat, page }) => {
  const { row, pane, tab, findings } = partsOf(page);
  await page.getByRole("button", { name: /^Slow and fast/ }).click();
  await expect(chat.log.getByRole("link", { name: "Inspect" })).toHaveCount(2, { timeout: 60_000 });
  await chat.log.getByRole("link", { name: "Inspect" }).first().click();

  await expect(page.getByLabel("Totals")).toContainText(/11 including 7 repeats.*\d+% on repeats/);
  const repeats = findings.getByRole("button", { name: /repeated 7 times/ });
  await expect(repeats).toContainText(/^Model.*Only the spelling of warehouse changed.*\$0\.\d+.*Requests 2–8$/);
  await repeats.click();
  await expect(pane(2).getByRole("region", { name: "Call to demo-stock.lookup" })).toContainText(
    /north depot.*\{"rows":\[\]\}/s,
  );

  await row(/^Request 11/).click();
  await tab("Reply");
  await pane(11).getByRole("button", { name: "42", exact: true }).click();
  await page.getByRole("region", { name: "Source of the figure" }).getByRole("button", { name: "request 11" }).click();
  await page.reload();
  await expect(pane(11).locator("[aria-current]")).toContainText(/^Result.*"units":42/);

  await page.getByRole("link", { name: "Compare with the 2-request run" }).click();
  await expect(page.getByRole("row", { name: /^Requests/ })).toHaveText("Requests112 −9");
  await expect(page.getByRole("row", { name: /^Findings/ }).getByRole("cell")).toHaveText([
    /repeated 7 times.*\$0\.\d+/,
    "None ",
  ]);
  const steps = page.getByRole("region", { name: "Steps" }).getByRole("listitem");
  await expect(steps).toHaveText([/^First divergence.*Left only/, ...Array(8).fill(/^Left only/), /^Same/, /^Same/]);

  await page.goto(new URL("/runs?model=demo/demo-script", page.url()).href);
  await expect(page.getByTitle(/^\$0\.\d+ at the demo model's prices/).first()).toHaveText("notional");
});

test("a thumb down waits in the review queue, and a made-up figure is nowhere in the context", async ({
  chat,
  page,
  mock,
}) => {
  const { pane, tab, runs } = partsOf(page);
  mock.script(says("The margin was 17.5% in 2026."));
  await chat.send("What was the margin in 2026?");
  await chat.button("Bad answer").click();
  await chat.dialog.getByLabel("Note").fill(markup);
  await chat.button("Save").click();
  await expect(chat.dialog).toBeHidden();

  await page.getByRole("link", { name: "Runs" }).click();
  await page.getByRole("radio", { name: /^Review queue/ }).click();
  await expect(runs).toHaveCount(1);
  await expect(runs).toContainText(markup);
  await runs.getByRole("link").click();
  await tab("Reply");
  await chat.button("17.5").click();
  await expect(pane(1)).toContainText("17.5 is nowhere in the context of request 1");
  await tab("Comments");
  await page.getByLabel("Comment on request 1").fill("It had no file to read.");
  await chat.button("Comment").click();
  await expect(page.getByRole("list", { name: "Comments" })).toContainText("It had no file to read.");
  await chat.button("Mark as reviewed").click();
  await expect(page.getByRole("list", { name: "Ratings" })).toContainText("Reviewed by admin@example.com");
  await page.goBack();
  await expect(page.getByText("Nothing to review")).toBeVisible();
});

test("a run is found by its words and stopped from the list", async ({ chat, page, mock }) => {
  const { runs } = partsOf(page);
  mock.script(heldAtFifty(gate().opened));
  await chat.send("Count the zeppelins");
  await page.getByRole("link", { name: "Runs" }).click();
  await page.getByRole("searchbox", { name: "Search runs" }).fill("zeppelin");
  await expect(runs).toHaveText([/^Count the zeppelins.*Running/]);
  await chat.button("Stop this run").click();
  await expect(runs).toContainText("Stopped");
});

test("a transcript is refused by its line, then imported, labelled, and its 5 MB block opened", async ({
  chat,
  page,
}) => {
  const { pane } = partsOf(page);
  const result = { type: "tool_result", tool_use_id: "t1", content: `${"row,1\n".repeat(900_000)}the last row` };
  const reply = (id, block) => ({ type: "assistant", message: { id, model: "claude-sonnet-5-6", content: [block] } });
  const transcript = [
    { type: "user", message: { content: "Read the ledger" } },
    reply("m1", { type: "tool_use", id: "t1", name: "Read", input: {} }),
    { type: "hologram" },
    { type: "user", message: { content: [result] } },
    reply("m2", { type: "text", text: "It is long." }),
  ]
    .map((record) => JSON.stringify(record))
    .join("\n");
  async function upload(text) {
    await chat.dialog.getByLabel("File").setInputFiles(textFile("talk.jsonl", text));
    await chat.dialog.getByRole("button", { name: "Import" }).click();
  }
  await page.getByRole("link", { name: "Runs" }).click();
  await chat.button("Import").click();
  await upload(transcript.slice(0, 1_000));
  await expect(chat.dialog.getByRole("alert")).toHaveText("Line 4 is cut off. Nothing was imported.");
  await upload(transcript);

  await expect(page.getByText("Records passed over: hologram (1).")).toBeVisible({ timeout: 30_000 });
  await expect(pane(2)).toContainText("Reconstructed");
  await expect(pane(2).locator("pre span").last()).toContainText("the last row");
  await page.getByRole("link", { name: "Open thread" }).click();
  await expect(chat.log).toContainText("It is long.");
  await expect(chat.box).toHaveCount(0);
});
