// Times the replay of a draft over 100,000 past calls, under 1,000 rules, on a Postgres of its own.
import { monitorEventLoopDelay } from "node:perf_hooks";
import { applyConfig, getGrid, replayRule, rulesOverview, type Service } from "@roundtrip/service";
import { withTemporaryService } from "./database/temporary-service";

const [ruleCount, callCount, peopleCount, groupCount, toolCount, runCount] = [1_000, 100_000, 200, 10, 47, 5_000];

const times = <Item>(length: number, make: (n: number) => Item): Item[] => Array.from({ length }, (_, n) => make(n));

const [text, number] = [{ type: "string" }, { type: "number" }];
const input = { properties: { amount: number, currency: text, note: text, customer: { properties: { email: text } } } };
const conditions = [
  {},
  { amount: { above: 400 } },
  { currency: { oneOf: ["GBP", "CHF"] } },
  { "customer.email": { notHost: "example.com" } },
  { note: { glob: "*urgent*" }, amount: { below: 10 } },
];
const tools = times(toolCount, (n) => ({ name: `tool-${n}`, description: "Acts.", method: "POST", path: "/", input }));
const config = {
  users: times(peopleCount, (n) => ({ email: `p${n}@example.com`, groups: [`g${n % groupCount}`] })),
  connectors: [{ name: "shop", kind: "http", baseUrl: "http://127.0.0.1:9", tools }],
  rules: times(ruleCount, (n) => ({
    name: `rule-${n}`,
    tool: n % 20 === 19 ? "shop.*" : `shop.tool-${n % toolCount}`,
    effect: ["allow", "ask", "ask", "deny", "deny"][n % conditions.length],
    when: conditions[n % conditions.length],
    groups: n % 3 === 0 ? [] : [`g${n % groupCount}`],
  })),
};

async function recordCalls({ pool }: Service): Promise<void> {
  await pool.query(`
    INSERT INTO threads (id, owner_id, agent_id)
    SELECT gen_random_uuid(), id, (SELECT id FROM agents LIMIT 1) FROM users, generate_series(1, ${runCount / peopleCount});
    INSERT INTO runs (id, thread_id, person_id, ordinal, status) SELECT gen_random_uuid(), id, owner_id, 1, 'done' FROM threads;
    INSERT INTO calls (run_id, id, reply_seq, position, tool, status, judged_at, facts)
    SELECT id, 'call_' || n, n, 0, tool, 'ok', now() - random() * interval '29 days',
           json_build_object('tool', tool, 'input', json_build_object(
             'amount', round(random() * 500), 'currency', 'EUR', 'note', md5(random()::text),
             'customer', json_build_object('email', md5(random()::text) || '@example.com')))::text
    FROM (SELECT id, n, 'shop.tool-' || floor(random() * ${toolCount}) AS tool
          FROM runs, generate_series(1, ${callCount / runCount}) n) made;
    ANALYZE`);
}

async function report<Result>(what: string, work: () => Promise<Result>): Promise<Result> {
  const delays = monitorEventLoopDelay();
  const [startedAt, usedBefore] = [performance.now(), process.cpuUsage()];
  delays.enable();
  const result = await work();
  delays.disable();
  const { user, system } = process.cpuUsage(usedBefore);
  const [wall, cpu, stall] = [performance.now() - startedAt, (user + system) / 1e3, delays.max / 1e6].map(Math.round);
  console.log(
    `${what}: ${wall} ms, with ${cpu} ms of this process's CPU; the event loop stalled for ${stall} ms at most`,
  );
  return result;
}

async function measure(service: Service): Promise<void> {
  await applyConfig(service, Buffer.from(JSON.stringify(config)), { env: {} });
  await recordCalls(service);
  const admin = { service, person: { ...(await service.db.user.findFirstOrThrow()), role: "admin" as const } };
  const draft = { name: "draft", tool: "shop.*", effect: "ask", when: { amount: { above: 100 } }, approvers: ["g0"] };

  const replay = await report("a replay", () => replayRule.call(admin, { draft, days: 30 }));
  console.log(`  ${replay.changed} of ${replay.total} calls changed, under ${ruleCount} rules`);
  await report("the rule list, with its warnings", () => rulesOverview.call(admin, undefined));
  await report("a page of the grid", () => getGrid.call(admin, { by: "group" }));
}

await withTemporaryService(measure);
