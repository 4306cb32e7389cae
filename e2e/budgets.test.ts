import {
  call,
  type MockRequest,
  replies,
  type ScriptedBlock,
  startMockAnthropic,
  text,
  thinking,
} from "@roundtrip/testkit";
import { expect, onTestFinished, test } from "vitest";
import { Cleanup } from "../scripts/chaos/cleanup";
import { flawsIn, openPool, readBooks } from "../scripts/chaos/money/books";
import { Stack } from "../scripts/chaos/stack/stack";
import { clientOf } from "./api-fixtures";
import { emptyFolder } from "./cli-fixtures";
import { latch } from "./durability-fixtures";

const runs = 200;
const requestsPerRun = 2;
const emails = ["ann", "bo", "cy", "di", "ed"].map((name) => `${name}@example.com`);
/** Two prices, of which Haiku's leaves fractions of a micro-dollar to round. */
const agents = { dear: "claude-sonnet-5-6", cheap: "claude-haiku-5-5" };
/** Room for some thirty full requests at the dearer price. All runs together need about $70. */
const capMicroUsd = 5_000_000;
const raisedCapMicroUsd = 100_000_000;

function configFor({ url, apiKey }, microUsd: number): string {
  const models = Object.values(agents).map((id) => ({ id }));
  return JSON.stringify({
    providers: [{ name: "mock", kind: "anthropic", baseUrl: url, apiKey, models }],
    users: emails.map((email) => ({ email, role: "member" })),
    agents: Object.entries(agents).map(([name, id]) => ({
      name,
      model: `mock/${id}`,
      instructions: "Help.",
      tools: ["files"],
    })),
    // The rolling window, so that no midnight frees it.
    budgets: [{ name: "shared", window: "5h", usd: microUsd / 1e6 }],
  });
}

function nextReply({ body }: MockRequest): ScriptedBlock[] {
  const isLast = body.messages.length === 2 * requestsPerRun - 1;
  return [thinking("Let me see."), isLast ? text("There are none.") : call("list_dir", { path: "." })];
}

async function startCluster() {
  const cleanup = new Cleanup();
  const folder = await emptyFolder();
  onTestFinished(() => cleanup.close());
  const mock = cleanup.adopt(await startMockAnthropic({ dearest: true }));
  const problems: string[] = [];
  const senders = new Set<string>();
  const stack = await Stack.start({
    // No lease may run out on a busy machine: the request would be charged as an estimate.
    ...{ backend: "postgres", leaseSeconds: 120, folder, cleanup, signal: new AbortController().signal },
    onCrash: (problem) => problems.push(problem),
    onCommit: ({ worker, events }) => events.some(({ type }) => type === "request.started") && senders.add(worker.name),
  });
  await stack.apply(configFor(mock, capMicroUsd));
  const [tokens] = await Promise.all([stack.tokens(emails), stack.startWeb()]);
  const pool = openPool(stack.postgres.url);
  cleanup.adopt({ close: () => pool.end() });
  const people = tokens.map((token) => clientOf(stack.url, { authorization: `Bearer ${token}` }));
  return { stack, mock, pool, people, problems, senders };
}

test("200 runs on three workers never pass the budget that they share, use it up, and are charged the mock's bill", async () => {
  const { stack, mock, pool, people, problems, senders } = await startCluster();
  const select = async (sql: string) => (await pool.query(sql)).rows;
  const states = () => select("SELECT status, reason, count(*)::int FROM runs GROUP BY 1, 2 ORDER BY status::text");

  let cap = capMicroUsd;
  /** Flaws are kept for later, because `poll` would try again until they had passed. */
  async function inspect() {
    const bill = mock.bill();
    const books = await readBooks(pool);
    problems.push(...flawsIn(books, bill, cap));
    return books;
  }
  async function untilAtRest(isAtRest: (state) => boolean) {
    const unrest = async () => [(await states()).filter((state) => !isAtRest(state)), (await inspect()).holds];
    await expect.poll(unrest, { timeout: 150_000, interval: 200 }).toEqual([[], 0]);
    expect([...problems, ...mock.refused]).toEqual([]);
  }
  async function expectChargesEqualBill() {
    expect((await inspect()).charged).toEqual(mock.bill());
    expect(await select("SELECT sum(cost_micro_usd)::int FROM runs")).toEqual([{ sum: mock.bill().microUsd }]);
    expect(await select("SELECT estimated, count(*)::int FROM charges GROUP BY 1")).toEqual([
      { estimated: false, count: mock.requests.length },
    ]);
  }

  // The first replies stay open until every run has asked for room, so that all 200 contend for it at once.
  const allHaveAsked = latch();
  mock.respond((request) => replies(nextReply(request), { fault: { after: 1, next: allHaveAsked.opened } }));
  await Promise.all(
    people.map(async (person) => {
      for (let n = 0; n < runs / people.length; n += 1) {
        await person.say(await person.newThread(n % 8 === 0 ? "cheap" : "dear"), "Which files are there? 何がある？");
      }
    }),
  );
  // Only now, so that they take the runs up in one rush.
  await Promise.all([1, 2, 3].map(() => stack.startWorker()));
  const asked = async () =>
    mock.requests.length + ((await states()).find(({ reason }) => reason === "hold")?.count ?? 0);
  await expect.poll(asked, { timeout: 90_000 }).toBe(runs);
  const { held, charged } = await inspect();
  expect(mock.requests.length, "requests open at once").toBeGreaterThan(20);
  expect([charged.microUsd, held.microUsd > 0.9 * cap]).toEqual([0, true]);
  allHaveAsked.open();

  await untilAtRest(({ status, reason }) => status === "done" || (status === "paused" && reason === "budget"));
  await expectChargesEqualBill();
  // The bill only grows, so it has been within the cap at every moment.
  expect(mock.bill().microUsd).toBeLessThanOrEqual(cap);
  expect(mock.bill().microUsd).toBeGreaterThanOrEqual(0.9 * cap);
  expect((await inspect()).runsPaused).toBeGreaterThan(runs / 2);
  expect(senders.size, "workers that sent requests under the small cap").toBe(3);

  cap = raisedCapMicroUsd;
  await stack.apply(configFor(mock, cap));
  await untilAtRest(({ status }) => status === "done");
  expect(await states()).toEqual([{ status: "done", reason: null, count: runs }]);
  expect(mock.requests).toHaveLength(runs * requestsPerRun);
  await expectChargesEqualBill();
}, 480_000);
