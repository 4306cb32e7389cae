// Times what a warm MCP call adds to a step, and counts the programs that 100 runs at once start.
// Linux only, since it reads the processes from /proc. Run `npm run build` first.
import { calls, type MockAnthropic, says, startMockAnthropic } from "@roundtrip/testkit";
import { everythingServer, startMockIssuer, startMockMcp } from "@roundtrip/testkit/mcp";
import { descendantsOf, type Product, startProduct } from "@roundtrip/testkit/product";
import { type Api, apiOf } from "./api";

const email = "admin@example.com";
const [stepsPerRun, rounds, crowd] = [20, 10, 100];

/** What each step calls. The first is for comparison: a tool that makes one query. */
const tools = {
  "the built-in list_dir": "list_dir",
  "stdio, server-everything": "program__echo",
  "HTTP, 2026-07-28": "new__echo",
  "HTTP, 2025-11-25": "old__echo",
  "HTTP with a personal token": "personal__echo",
};

/** Resolves to the thread. */
async function runToEnd(api: Api, text: string): Promise<unknown> {
  const { id } = await api("/threads", "POST", '{"agent":"caller"}');
  const { runId } = await api(`/threads/${id}/messages`, "POST", JSON.stringify({ text }));
  for (;;) {
    await new Promise((resolve) => setTimeout(resolve, 250));
    const run = await api(`/runs/${runId}`);
    if (run.status === "queued" || run.status === "running") continue;
    const statuses = new Set([run.status, ...(run.calls as { status: string }[]).map(({ status }) => status)]);
    if ([...statuses].join() !== "done,ok") throw new Error(`A run went wrong: ${JSON.stringify(run)}`);
    return id;
  }
}

interface Times {
  /** From each request's arrival to the next one's. */
  steps: number[];
  /** From the gate to the result, as the journal has it. */
  calls: number[];
}

async function callTimes(threadId: unknown): Promise<number[]> {
  const authorization = `Bearer ${token}`;
  const { body } = await fetch(`${product.url}/api/v1/threads/${threadId}/events`, { headers: { authorization } });
  let frames = "";
  for await (const chunk of body ?? []) {
    frames += Buffer.from(chunk).toString();
    if (frames.includes('"run.ended"')) break;
  }
  const ended = frames.split("\n").filter((line) => line.includes('"call.ended"'));
  return ended.map((line) => JSON.parse(line.slice("data:".length)).durationMs);
}

async function timeSteps(api: Api, mock: MockAnthropic, tool: string): Promise<Times> {
  const arrivals: number[] = [];
  mock.respond(() => {
    const step = arrivals.push(performance.now());
    return step > stepsPerRun
      ? says("Done.")
      : calls(tool, tool === "list_dir" ? { path: "." } : { message: `${step}` });
  });
  const threadId = await runToEnd(api, "Go.");
  return { steps: arrivals.slice(1).map((at, index) => at - (arrivals[index] ?? 0)), calls: await callTimes(threadId) };
}

async function countPrograms(product: Product, api: Api, mock: MockAnthropic): Promise<void> {
  const seen = new Set<number>();
  let most = 0;
  const watch = setInterval(() => {
    const now = descendantsOf(product.command.child.pid ?? 0).filter(({ command }) =>
      command.includes("server-everything"),
    );
    for (const { pid } of now) seen.add(pid);
    most = Math.max(most, now.length);
  }, 50);
  mock.respond(({ body }) =>
    body?.messages.length === 1
      ? calls("program__trigger-long-running-operation", { duration: 5, steps: 5 })
      : says("Done."),
  );
  await Promise.all(Array.from({ length: crowd }, () => runToEnd(api, "Wait.")));
  clearInterval(watch);
  console.log(`${crowd} runs at once, from cold: ${seen.size} programs started, at most ${most} at a time`);
}

const [mock, issuer] = await Promise.all([startMockAnthropic(), startMockIssuer()]);
const product = await startProduct({ env: { ROUNDTRIP_RUNS_PER_PERSON: `${crowd}` } });
let token = "";
const echo = [{ name: "echo" }];
const servers = await Promise.all([
  startMockMcp({ tools: echo }),
  startMockMcp({ tools: echo, protocol: "old" }),
  startMockMcp({ tools: echo, issuer }),
]);
try {
  const connectors = [
    { name: "program", ...everythingServer() },
    { name: "new", url: servers[0].url },
    { name: "old", url: servers[1].url },
    { name: "personal", url: servers[2].url, credentials: "token" },
  ];
  await product.apply(
    JSON.stringify({
      providers: [{ name: "mock", baseUrl: mock.url, apiKey: mock.apiKey, models: [{ id: "claude-sonnet-5-6" }] }],
      users: [{ email, role: "admin" }],
      connectors,
      agents: [{ name: "caller", model: "mock/claude-sonnet-5-6", tools: ["list_dir", "*.*"] }],
      rules: [{ name: "all", tool: "*.*", effect: "allow" }],
    }),
  );
  const api = await apiOf(product, email);
  token = await product.token(email);
  await api("/me/credentials/personal", "PUT", JSON.stringify({ token: issuer.personalToken() }));
  await countPrograms(product, api, mock);

  const times = new Map(Object.keys(tools).map((label) => [label, [] as Times[]]));
  for (let round = 0; round <= rounds; round++) {
    for (const [label, tool] of Object.entries(tools)) {
      const taken = await timeSteps(api, mock, tool);
      // The first round warms up.
      if (round > 0) times.get(label)?.push(taken);
    }
  }
  for (const [label, taken] of times) {
    const spreadOf = (kind: keyof Times): string => {
      const sorted = taken.flatMap((each) => each[kind]).sort((a, b) => a - b);
      return [0.5, 0.95].map((share) => sorted[Math.floor(sorted.length * share)]?.toFixed(0)).join(" / ");
    };
    console.log(`${label}, median / p95: the call ${spreadOf("calls")} ms, the whole step ${spreadOf("steps")} ms`);
  }
} finally {
  await product.stop();
  await Promise.all([mock, issuer, ...servers].map((server) => server.close()));
}
