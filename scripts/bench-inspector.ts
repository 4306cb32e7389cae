// Times the inspector in Chromium on a real run of 1,000 requests, and the lists over HTTP among 100,000 runs.
// An argument multiplies those. Run `npm run build` first.
import { chromium, type Page } from "@playwright/test";
import { calls, says, startMockAnthropic } from "@roundtrip/testkit";
import { type Product, startProduct } from "@roundtrip/testkit/product";
import pg from "pg";
import { type Api, apiOf } from "./api";
import { findChromium } from "./browser/chromium";
import { scaleArgument } from "./scale";

const [requestCount, runCount, wordsPerRun] = [1_000, 100_000 * scaleArgument(), 100];
const [admin, member, password] = ["admin@example.com", "p0@example.com", "a long password"];

async function report(what: string, rounds: number, measure: (round: number) => Promise<number>): Promise<void> {
  const times: number[] = [];
  for (let round = 0; round < rounds; round++) times.push(Math.round(await measure(round)));
  const sorted = times.toSorted((a, b) => a - b);
  console.log(`${what}: median ${sorted[rounds >> 1]} ms, slowest ${sorted.at(-1)} ms, first ${times[0]} ms`);
}

async function makeLongRun(product: Product, api: Api): Promise<string> {
  const mock = await startMockAnthropic();
  await product.apply(
    JSON.stringify({
      providers: [{ name: "mock", baseUrl: mock.url, apiKey: mock.apiKey, models: [{ id: "claude-sonnet-5-6" }] }],
      agents: [
        { name: "reader", model: "mock/claude-sonnet-5-6", tools: ["files"], limits: { requests: requestCount } },
      ],
    }),
  );
  let made = 0;
  mock.respond((request) => {
    // The mock keeps every request, which here would be a gigabyte.
    Object.assign(request, { bytes: Buffer.alloc(0), body: null });
    return ++made < requestCount ? calls("read_file", { path: "rows.txt", offset: made * 5, limit: 5 }) : says("Done.");
  });
  const { id } = await api("/threads", "POST", '{"agent":"reader"}');
  const rows = Array.from({ length: requestCount * 6 }, () => `${crypto.randomUUID()} ${crypto.randomUUID()}`);
  await api(`/threads/${id}/files/rows.txt`, "PUT", rows.join("\n"));
  const { runId } = await api(`/threads/${id}/messages`, "POST", '{"text":"Read it all"}');
  let run: Record<string, unknown> = { status: "queued" };
  while (run.status === "queued" || run.status === "running") {
    await new Promise((resolve) => setTimeout(resolve, 2_000));
    run = await api(`/runs/${runId}`);
  }
  await mock.close();
  if (run.requestCount !== requestCount) throw new Error(`The run made ${run.requestCount} requests: ${run.message}`);
  return String(runId);
}

/** By the page's own clock, from `act`, or else from the start of the page's load, to the frame with the request's blocks. */
function untilShown(page: Page, n: number, act?: string): Promise<number> {
  return page.evaluate(`(async () => {
    const start = ${act ? "performance.now()" : 0};
    ${act};
    const shown = '[aria-label="Request ${n}"] [aria-label=Blocks]';
    do await new Promise(requestAnimationFrame);
    while (!document.querySelector(shown) || !document.querySelector("[role=option]"));
    return performance.now() - start;
  })()`);
}

async function measureInspector(product: Product, runId: string): Promise<void> {
  const browser = await chromium.launch({ executablePath: findChromium(), args: ["--disable-gpu"] });
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
  await page.goto(`${product.url}/sign-in?next=/runs`, { waitUntil: "networkidle" });
  await page.getByRole("button", { name: "Sign in", exact: true, disabled: false }).waitFor();
  await page.getByLabel("Email").fill(admin);
  await page.getByLabel("Password").fill(password);
  await page.getByLabel("Password").press("Enter");
  await page.waitForURL(`${product.url}/runs`);
  await report("opening the run, from the list", 7, async () => {
    const link = `a[href="/runs/${runId}"]`;
    await page.goto(`${product.url}/runs`, { waitUntil: "networkidle" });
    await page.waitForSelector(link);
    return untilShown(page, requestCount, `document.querySelector('${link}').click()`);
  });
  await report("opening the run, as a page load", 7, async () => {
    await page.goto(`${product.url}/runs/${runId}`, { waitUntil: "commit" });
    return untilShown(page, requestCount);
  });
  async function open(n: number): Promise<number> {
    // As a reader would, it lets the page come to rest first.
    await page.waitForTimeout(300);
    return untilShown(page, n, `history.replaceState(null, "", "?request=${n}")`);
  }
  await report("opening any request", 21, (round) => open(1 + ((round * 443) % requestCount)));
  await report("opening one of the last", 11, (round) => open(requestCount - 1 - round));
  await browser.close();
}

/** Word n of 50,000 is in a run about as often as 1/n, as in a language. */
async function addRuns(databaseUrl: string): Promise<void> {
  const client = new pg.Client(databaseUrl);
  await client.connect();
  // Without the lock, the product's sweeps would scan the new rows over and over, knowing nothing of their number.
  await client.query(`
    LOCK runs, threads;
    SET LOCAL gin_pending_list_limit = '256MB'; SET LOCAL work_mem = '256MB';
    INSERT INTO threads (id, owner_id, agent_id, title)
    SELECT gen_random_uuid(), id, (SELECT id FROM agents WHERE name = 'reader'), 'A thread'
    FROM users, generate_series(1, ${runCount / 5 / 200}) WHERE role = 'member';
    ANALYZE threads;
    INSERT INTO runs (id, thread_id, person_id, ordinal, status, request_count, cost_micro_usd, is_indexed, created_at)
    SELECT gen_random_uuid(), id, owner_id, n, (CASE WHEN random() < 0.01 THEN 'failed' ELSE 'done' END)::run_status, 5,
           power(10, 3 + random() * 3), true, now() - random() * interval '365 days'
    FROM threads, generate_series(1, 5) n WHERE title = 'A thread';
    ANALYZE runs;
    INSERT INTO run_digests (run_id, seq, prompt, models, tools, findings, worked_ms)
    SELECT id, 0, md5(id::text), '{mock/claude-sonnet-5-6}', ARRAY['read_file', 'tool_' || floor(random() * 50)],
           CASE WHEN random() < 0.1 THEN '{empty-result}' ELSE '{}' END::text[], 5000 FROM runs WHERE last_seq = 0;
    INSERT INTO run_words (run_id, words)
    SELECT id, (SELECT string_agg('w' || floor(power(50000, random())) || 'x:' || n, ' ')
                FROM generate_series(1, ${wordsPerRun} + last_seq) n)::tsvector FROM runs WHERE last_seq = 0`);
  await client.query("VACUUM ANALYZE");
  await client.end();
}

async function measureLists(who: string, api: Api, scopes: string[]): Promise<void> {
  const searches = [
    "w1x",
    "w40x",
    "w40000x",
    "absent",
    "w1x w2x",
    "w40",
    '"w1x w2x"',
    '"w20x w30x"',
    '"w1x w1x w1x w1x"',
  ];
  const filters = ["", "status=failed", "finding=any", "tool=tool_7", "minUsd=0.9", "to=2020-01-01", "agent=demo"];
  const ofRuns = [
    ...filters,
    `person=${admin}`,
    `search=w1x&to=${new Date(Date.now() - 100 * 86_400_000).toISOString().slice(0, 10)}`,
    `person=${member}&search=w3x`,
    ...searches.map((search) => `search=${search}`),
  ];
  const ofThreads = scopes.flatMap((scope) => [`scope=${scope}`, `scope=${scope}&search=absent`]);
  for (const path of [...ofRuns.map((query) => `/runs?${query}`), ...ofThreads.map((query) => `/threads?${query}`)]) {
    await report(`${who} gets ${path}`, 5, async () => {
      const start = performance.now();
      await api(path);
      return performance.now() - start;
    });
  }
}

const product = await startProduct();
try {
  const members = Array.from({ length: 200 }, (_, n) => ({ email: `p${n}@example.com` }));
  await product.apply(JSON.stringify({ users: [{ email: admin, password, role: "admin" }, ...members] }));
  const api = await apiOf(product, admin);
  const runId = await makeLongRun(product, api);
  await addRuns(product.databaseUrl);
  await measureInspector(product, runId);
  await measureLists("an admin", api, ["all"]);
  await measureLists("a member", await apiOf(product, member), ["mine", "shared"]);
} finally {
  await product.stop();
}
