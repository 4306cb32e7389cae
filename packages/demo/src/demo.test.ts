import { anthropicModel, drive, memoryJournal } from "@roundtrip/harness";
import { emptyTrace, findingsOf, foldTrace } from "@roundtrip/harness/inspect";
import { builtInTools, fileWrite, memoryWorkspace, overflowToWorkspace } from "@roundtrip/tools";
import { expect, test } from "vitest";
import { createDemoFetch, demoAgent, demoModel, demoRules, demoTasks, demoTools } from "./index";

const [findTheNote, addUpInvoices, publishAndTell, refundDuplicate, slowAndFast] = demoTasks;
const filesOf = (task) => Object.fromEntries(task.files.map(({ path, text }) => [path, text]));
const allowAll = { name: "all", version: 1, tool: "*", effect: "allow" };
const sales = { "sales.csv": "item,qty,amount\nRye,2,7.50\nOat,1,3.25\n", "plan.md": "The deadline is *Friday*.\n" };

/** The real loop and the real tools, with the script as their model. */
function openThread(files, { rules = [allowAll], chunkDelayMs = 0, onDelta = () => {}, loses = null } = {}) {
  const workspace = memoryWorkspace(files);
  const journal = memoryJournal((saved) => saved.kind === "files" && workspace.apply(saved.writes));
  const fetch = createDemoFetch({ chunkDelayMs });
  const received = [];
  const receipts = {
    list: async () => received,
    async add(receipt) {
      if (loses !== "the action") received.push(receipt);
      if (loses) throw new Error("The connection broke.");
    },
  };
  const ports = {
    journal,
    model: anthropicModel({
      id: demoModel.id,
      contextTokens: demoModel.contextTokens,
      baseUrl: "http://demo.invalid",
      apiKey: "",
      fetch,
    }),
    agent: { ...demoAgent, version: 1, limits: { requests: 50, minutes: 10 } },
    tools: [...builtInTools(demoAgent.tools, { workspace }), ...demoTools(receipts)],
    rules: async () => (Array.isArray(rules) ? rules : rules()),
    overflow: overflowToWorkspace,
    onDelta,
  };
  const events = (type) => journal.events.filter((event) => event.type === type);
  let runs = 0;
  async function goOn() {
    const outcome = await drive(ports);
    return outcome === "done" ? events("request.replied").at(-1).blocks[0].text : outcome;
  }
  return {
    received,
    decide(answer) {
      const { runId, callId, approvalId } = events("call.asked").at(-1);
      journal.post({ type: "call.decided", runId, callId, approvalId, ...answer });
      return goOn();
    },
    events,
    journal,
    bodies: () => journal.bodies.map((body) => JSON.parse(body)),
    upload: (path, text) => workspace.apply([fileWrite(path, Buffer.from(text))]),
    async ask(text) {
      const run = { runId: `run${++runs}`, person: "ada" };
      journal.post({ type: "run.queued", ...run }, { type: "message.added", ...run, text });
      return goOn();
    },
  };
}

test("Find the note takes three requests, of 1, 3 and 5 messages, with the same instructions and tools", async () => {
  const thread = openThread(filesOf(findTheNote));
  const answer = await thread.ask(findTheNote.prompt);
  expect(answer).toMatch(/^\*\*`notes\/march-09-suppliers.md`\*\* moved a delivery:\n\n> The oven .* to 19 March/);
  expect(answer.match(/moved a delivery/g)).toHaveLength(1);
  expect(thread.bodies().map(({ messages }) => messages.length)).toEqual([1, 3, 5]);
  expect(new Set(thread.bodies().map(({ system, tools }) => JSON.stringify([system, tools]))).size).toBe(1);
});

test("the note is found by what it says, not by its name", async () => {
  const thread = openThread(filesOf(findTheNote));
  thread.upload("notes/march-09-suppliers.md", "The oven delivery was not moved.");
  thread.upload("notes/march-16-shop-floor.md", "We postponed the milk delivery to May.");
  expect(await thread.ask(findTheNote.prompt)).toMatch(/^\*\*`notes\/march-16-shop-floor.md`.*May\.\n\nI found no/s);
});

test("Add up invoices takes three requests and four calls, and the reads return in one message", async () => {
  const thread = openThread(filesOf(addUpInvoices));
  expect(await thread.ask(addUpInvoices.prompt)).toContain("You owe **$1,919.75** on 3 invoices.");
  expect([thread.bodies().length, thread.events("call.ended").length]).toEqual([3, 4]);
  expect(thread.bodies()[2].messages.at(-1).content).toHaveLength(3);
});

test("each request reads from the cache what the one before it wrote", async () => {
  const thread = openThread(filesOf(addUpInvoices));
  await thread.ask(addUpInvoices.prompt);
  const [first, second, third] = thread.events("request.replied").map(({ usage }) => usage);
  expect([first, second, third].map(({ cacheRead }) => cacheRead)).toEqual([
    0,
    first.cacheWrite,
    first.cacheWrite + second.cacheWrite,
  ]);
  expect(second.cacheWrite).toBeGreaterThan(0);
});

test("a changed invoice changes the total in the same thread, and call ids never repeat", async () => {
  const thread = openThread({ ...filesOf(findTheNote), ...filesOf(addUpInvoices) });
  await thread.ask(addUpInvoices.prompt);
  thread.upload("invoices/1042-dairy.txt", "Total due: $500.00\n");
  expect(await thread.ask("Try again")).toContain("**$1,959.25**");
  expect(await thread.ask(findTheNote.prompt)).toContain("19 March");
  expect(new Set(thread.events("call.ended").map(({ callId }) => callId)).size).toBe(12);
});

test.each([
  ["no total", "Invoice 7, thanks", "it has no “Total due” line"],
  ["two totals", "Total due: $1\nTotal due: $2", "it gives more than one total"],
  ["an ambiguous total", "Total: 1.234 €", "`1.234 €` reads two ways"],
  ["content that is not text", "%PDF-1.7\n\0\0\0", "`invoices/7.txt`: "],
])("an invoice with %s is named and left out", async (_name, text, reason) => {
  const answer = await openThread({ ...filesOf(addUpInvoices), "invoices/7.txt": text }).ask(addUpInvoices.prompt);
  expect(answer).toContain("The total may be incomplete. From 3 invoices I get **$1,919.75**.");
  expect(answer).toContain(reason);
});

test.each([
  ["list_dir", findTheNote.prompt, "I could not list the files."],
  ["search_files", addUpInvoices.prompt, "I could not search the files."],
  ["read_file", findTheNote.prompt, "I could not check 3 notes"],
  ["read_file", addUpInvoices.prompt, "I could not add up any invoice."],
  ["read_file", "Total the amount column", "I have no total"],
])("with %s denied, %j reports the refusal", async (tool, prompt, admission) => {
  const rules = [allowAll, { name: "no", version: 1, tool, effect: "deny", reason: "Closed for the audit" }];
  const files = { ...filesOf(findTheNote), ...filesOf(addUpInvoices), ...sales };
  const thread = openThread(files, {
    // Files that may not be read are not listed either, so that rule arrives only after the first call.
    rules: () => (tool === "read_file" && thread.events("call.ended").length === 0 ? [allowAll] : rules),
  });
  const answer = await thread.ask(prompt);
  expect(answer).toContain(admission);
  expect(answer).toContain("Closed for the audit");
});

test("a stop ends the stream part-way, and the thread goes on", async () => {
  let stop = () => thread.journal.post({ type: "run.stopping", runId: "run1", person: "ada" });
  const thread = openThread(sales, { chunkDelayMs: 5, onDelta: () => stop() });
  expect(await thread.ask("Write me a poem")).toBe("stopped");
  expect(thread.events("request.failed")[0].partialText).toMatch(/^I am (?!.*Connect a model)/s);
  stop = () => {};
  expect(await thread.ask("List the files")).toContain("**2 files**");
});

test("a CSV longer than one result is paged through, whatever the cuts fall in", async () => {
  const rows = Array.from({ length: 9000 }, (_, n) => `"😀 item ${n}";${n + 1},25\r\n`);
  const thread = openThread({ "big.csv": `item;amount\r\n${rows.join("")}` });
  expect(await thread.ask("Sum the amount column")).toContain("**40,506,750.00**, from 9,000 rows (lines 2 to 9001)");
  expect(thread.events("call.ended").filter(({ uncutChars }) => uncutChars).length).toBeGreaterThan(2);
});

test("a CSV too long to read gets no partial total", async () => {
  const answer = await openThread({ "huge.csv": `amount\n${"1234567890\n".repeat(100_000)}` }).ask("Total huge.csv");
  expect(answer).toMatch(/^I have no total.*20 pages/s);
});

test("a cut search says so, and its saved result is not mistaken for one of the person's files", async () => {
  const thread = openThread({ "log.txt": `needle ${"x".repeat(200)}\n`.repeat(500) });
  expect(await thread.ask("Search for needle")).toMatch(/in at least \*\*1 file\*\*.*cut short/s);
  expect(await thread.ask("List the files")).toContain("**1 file**");
});

test("a total is narrowed down over several messages", async () => {
  const thread = openThread({ ...sales, "eu/costs.csv": "qty;price\n1;1.200\n2;300\n" });
  expect(await thread.ask("Add up my CSV")).toMatch(/Which one do you mean\?$/);
  expect(await thread.ask("costs")).toMatch(/`qty`\n- `price`\n\nWhich one should I total\?$/);
  expect(await thread.ask("price")).toMatch(/decimal commas\*\*\?$/);
  expect(await thread.ask("decimal commas")).toContain("`price` in `eu/costs.csv` is **1,500**");
  expect(await thread.ask("And qty?")).toContain("`qty` in `eu/costs.csv` is **3**");
  expect(await thread.ask("Thanks!")).toContain("a script, not a language model");
});

const listed = "The workspace holds **2 files**";
const found = "`plan.md`, line 1: The deadline is \\*Friday\\*.";
const totalled = "The total of `amount` in `sales.csv` is **10.75**";
const declined = "Agents → Connect a model";

test.each([
  ["Which files are here?", listed],
  ["list my files", listed],
  ["What's in the workspace?", listed],
  ["What did I upload?", listed],
  ["ls", listed],
  ["Search for deadline", found],
  ["search the files for the word deadline, please", found],
  ['Find "deadline is" in my files', found],
  ["Which file mentions the deadline?", found],
  ["Where is Friday mentioned?", found],
  ["Do any of my files contain 'Friday'?", found],
  ["Search for total", "I found no `total`"],
  ["Total the amount column in sales.csv", totalled],
  ["what's the total amount?", totalled],
  ["Can you add up the amounts?", totalled],
  ["sum amount in Sales.CSV", totalled],
  ["Sum up the amount column", totalled],
  ["Find the total of the “amount” column", totalled],
  ["What's the total amount? The file contains my sales.", totalled],
  ["Total the amount column in other.csv", "I found no file named `other.csv`"],
  ["Total the amount column in old-sales.csv", "I found no file named `old-sales.csv`"],
  ["Add up the invoices", "I found no invoices"],
  ["hi", declined],
  ["Summarise plan.md", declined],
  ["Sum up the plan for me", declined],
  ["What is the capital of France?", declined],
  ["Delete all files", declined],
])("understands %j", async (request, expected) => {
  expect(await openThread(sales).ask(request)).toContain(expected);
});

test("an empty workspace and an empty file are each called that", async () => {
  expect(await openThread({}).ask("List the files")).toContain("The workspace is empty.");
  expect(await openThread({ "a.csv": "" }).ask("Total a.csv")).toContain("the file is empty");
});

test.each([
  ["/v1/models", undefined, 404],
  ["/v1/messages", "{", 400],
  ["/v1/messages", '{"model":"m","stream":true,"messages":[]}', 400],
])("%s with the body %s gets a %i in the API's error format", async (path, body, status) => {
  const response = await createDemoFetch()(`http://demo.invalid${path}`, { method: body ? "POST" : "GET", body });
  expect([response.status, (await response.json()).type]).toEqual([status, "error"]);
});

const bundledRules = [allowAll, ...demoRules.map((rule) => ({ ...rule, version: 1 }))];
const edited = (input) => ({ decision: "approve", input: JSON.stringify(input) });

test.each([
  ["approved", { decision: "approve", note: "Fine" }, [240], /refunded \*\*\$240\.00.*> Fine.*paid exactly once/s],
  [
    "denied",
    { decision: "deny", note: 'Call *them* "first"\nplease' },
    [],
    /Nothing was.*> Call \\\*them\\\* "first" please.*overpaid by \$240/s,
  ],
  ["left to expire", { decision: "expire" }, [], /Nothing was refunded.*nobody gave one in time/s],
  [
    "lowered",
    edited({ order_id: "1047", amount: 200.1 }),
    [200.1],
    /\$200\.10.*changed my arguments.*overpaid by \$39\.90/s,
  ],
  ["raised", edited({ order_id: "1047", amount: 300 }), [300], /\$300\.00.*\$60\.00 short/s],
  ["raised too far", edited({ order_id: "1047", amount: 500 }), [], /Nothing was refunded.*At most \$480\.00/s],
  ["given a part of a cent", edited({ order_id: "1047", amount: 1.005 }), [], /Nothing was refunded.*whole cents/s],
  ["moved to another order", edited({ order_id: "1052", amount: 18 }), [18], /on order 1052.*1047 is still overpaid/s],
])("the answer follows from the result when the refund is %s", async (_name, answer, amounts, words) => {
  const thread = openThread({}, { rules: bundledRules });
  expect(await thread.ask(refundDuplicate.prompt)).toBe("waiting");
  expect(await thread.decide(answer)).toMatch(words);
  expect(thread.received.map(({ input }) => input.amount)).toEqual(amounts);
});

test.each([
  ["the answer", 1, "the order shows that **$240.00** was refunded"],
  ["the action", 0, "the order shows no new refund"],
])("when %s of a refund is lost, the script looks at the order and sends no other", async (loses, count, words) => {
  const thread = openThread({}, { loses });
  expect(await thread.ask(refundDuplicate.prompt)).toContain(words);
  expect(thread.events("call.ended").map(({ status }) => status)).toEqual(["ok", "unknown", "ok"]);
  expect(thread.received).toHaveLength(count);
});

test.each([
  ["Please refund the duplicate on order 1052", 1, "I refunded **$18.00** on order 1052."],
  ["Refund order 9999", 0, "There is no such order."],
  ["Refund $240 to the customer", 0, "I need the order's number."],
  ["Do not refund order 1047", 0, "a script, not a language model"],
  ["Search for refund", 0, "refund"],
])("“%s” makes %i refunds, with no approval", async (request, count, words) => {
  const thread = openThread(sales, { rules: bundledRules });
  expect(await thread.ask(request)).toContain(words);
  expect(thread.received).toHaveLength(count);
});

test("a message that was declined can be tried again, without moving the draft twice", async () => {
  const thread = openThread(filesOf(publishAndTell), { rules: bundledRules });
  await thread.ask(publishAndTell.prompt);
  await thread.decide({ decision: "deny" });
  await thread.ask("Try again");
  expect(await thread.decide({ decision: "approve" })).toMatch(/published already.*> Just published: spring menu/s);
  expect(thread.received).toHaveLength(1);
});

test.each([
  ["no answer comes", { loses: "the action" }, publishAndTell.prompt, "I cannot tell whether the message arrived"],
  [
    "a rule forbids it",
    { rules: [allowAll, { ...allowAll, name: "quiet", tool: "demo-messages.*", effect: "deny" }] },
    publishAndTell.prompt,
    'the rule "quiet" forbids',
  ],
  [
    "the move is denied",
    { rules: [allowAll, { ...allowAll, name: "stay", tool: "move_file", effect: "deny" }] },
    publishAndTell.prompt,
    "I could not move the file",
  ],
  ["no draft is named", {}, "Publish it and tell the team", "I cannot tell which draft"],
  ["none is asked for", {}, "Publish the rye story", "`published/rye-loaf-story.md`"],
])("the script claims no message when %s", async (_name, options, request, words) => {
  const thread = openThread(filesOf(publishAndTell), options);
  const answer = await thread.ask(request);
  expect(answer).toContain(words);
  expect(answer).not.toContain("I posted");
  expect(thread.received).toEqual([]);
});

test("Slow and fast takes 11 requests, seven of them repeats, and 2 once the warehouse's code is in the history", async () => {
  const thread = openThread({});
  const answers = [await thread.ask(slowAndFast.prompt), await thread.ask(slowAndFast.prompt)];
  expect(answers).toEqual(Array(2).fill("North Depot (`WH-N2`) has **42** of “desk lamp” in stock."));
  const [slow, fast] = ["run1", "run2"].map((runId) => foldTrace(emptyTrace(runId), thread.journal.events));
  expect([slow.requests.length, fast.requests.length]).toEqual([11, 2]);
  expect(findingsOf(slow)).toMatchObject([
    { kind: "empty-result", requests: [1, 2, 3, 4, 5, 6, 7, 8] },
    { kind: "repeated-call", requests: [2, 3, 4, 5, 6, 7, 8] },
  ]);
  expect(findingsOf(fast)).toEqual([]);
});

test.each([
  ["How many office chairs are in stock at WH-S1?", "has **7** of “office chair”"],
  ["How many kettles are in stock at North Depot?", "has no “kettle”"],
  ["How many desk lamps are in stock at Atlantis?", "knows no warehouse called Atlantis"],
])("%j is answered from the stock system", async (question, answer) => {
  expect(await openThread({}).ask(question)).toContain(answer);
});
