import { createHash } from "node:crypto";
import { calls, fails, says, startMockAnthropic, startMockConnector } from "@roundtrip/testkit";
import { pngOf, zipOf } from "@roundtrip/testkit/documents";
import { followAuthorization, startMockIssuer, startMockMcp } from "@roundtrip/testkit/mcp";
import { startIdentityProvider } from "@roundtrip/testkit/oidc";
import { expect } from "vitest";
import { type Client, clientOf, password, signInAt, singleSignOnAt } from "../api-fixtures";
import { startSite } from "../site";

/** `owner` owns every thread. `watcher` and `joiner` have a share in each, and `approver` decides its calls. */
export const people = ["admin", "reviewer", "owner", "watcher", "joiner", "approver", "stranger"] as const;
export type Someone = (typeof people)[number];

export const emailOf = (who: string): string => `${who}@example.com`;
export const model = "mock/claude-sonnet-5-6";

export function toolNamed(name: string) {
  const input = { type: "object", properties: { order: { type: "string" } } };
  return { name, description: name, method: "POST", path: `/${name}`, input };
}

/** What the model does, by the message that it is sent. */
const steps = {
  "ask-finance": calls("shop__refund", { order: "1" }),
  "ask-me": calls("write_file", { path: "b.txt", content: "b" }),
  "ask-once": calls("shop__hold", { order: "1" }),
  "lose-the-answer": calls("shop__ship", { order: "1" }),
  "look-around": calls("list_dir", { path: "." }),
  "look-at-it": calls("read_file", { path: "a.png" }),
  "move-it": calls("move_file", { from: "a.png", to: "b.png" }),
  "fail-at-once": fails(400),
};

export type Scene = Awaited<ReturnType<typeof openScene>>;

async function stock(client: Client, place: string) {
  await client.send("PUT", `${place}/files/a.png`, { body: await pngOf(8, 8) });
  await client.send("PUT", `${place}/files/a.zip`, { body: zipOf({ a: "a" }) });
}

export async function openScene() {
  const [product, mock, shop] = await Promise.all([
    startSite({ env: { ROUNDTRIP_METRICS_TOKEN: "a-token-for-the-scraper" } }),
    startMockAnthropic(),
    startMockConnector(),
  ]);
  const provider = await startIdentityProvider({ redirectUri: `${product.url}/api/auth/callback/oidc` });
  const oidc = { issuer: provider.issuer, clientId: provider.clientId, clientSecret: provider.clientSecret };
  const issuer = await startMockIssuer();
  const wiki = await startMockMcp({ tools: [{ name: "find" }], issuer });
  shop.respond(({ url }) => (url === "/ship" ? "drop" : { status: url === "/hook" ? 410 : 200 }));
  mock.respond(({ body }) => {
    const message = JSON.stringify(body?.messages.at(-1));
    return Object.entries(steps).find(([words]) => message.includes(words))?.[1] ?? says("Done.");
  });
  await product.apply(JSON.stringify({ ...configOf(mock, shop.url, wiki.url), signIn: { oidc } }));

  const byCookie = {} as Record<Someone, Client>;
  const byToken = {} as Record<Someone, Client>;

  /** For arranging things: the result of a mutation that must succeed. */
  async function act(who: Someone, path: string, input: object) {
    return dataOf(await byCookie[who].mutate(path, input));
  }

  for (const who of people) {
    const { cookie } = await signInAt(product.url, { email: emailOf(who), password });
    byCookie[who] = clientOf(product.url, { cookie });
    const { token } = await act(who, "tokens.create", { name: "access" });
    byToken[who] = clientOf(product.url, { authorization: `Bearer ${token}` });
  }
  const { owner } = byToken;

  async function share(threadId: string) {
    await act("owner", "threads.share", { threadId, people: [emailOf("watcher")], level: "watch" });
    await act("owner", "threads.share", { threadId, groups: ["team"], level: "join" });
    return { threadId };
  }

  async function run(status: string, message: keyof typeof steps | "Hello", agent = "helper") {
    const { threadId } = await share(await owner.newThread(agent));
    const runId = await owner.say(threadId, message);
    return { threadId, runId, callId: (await owner.runOnce(status, runId)).calls[0]?.id };
  }

  async function approvalOf(runId: string, decider: Someone) {
    const { items } = await byToken[decider].json("GET", "/approvals?limit=200");
    return { approvalId: items.find((approval) => approval.runId === runId).id };
  }

  let count = 0;
  const newName = (): string => `thing-${++count}`;

  const scene = {
    ...{ product, mock, shop, issuer, wiki, oidc, byCookie, byToken, act, run, newName },
    look: async (path: string, input?: object) => dataOf(await byCookie.admin.query(path, input)),
    thread: async () => share(await owner.newThread()),

    async file() {
      const { threadId } = await share(await owner.newThread());
      await owner.send("PUT", `/threads/${threadId}/files/a.txt`, { body: "a" });
      return { threadId, path: "a.txt" };
    },

    async instructionFile() {
      const { threadId } = await share(await owner.newThread());
      await owner.send("PUT", `/threads/${threadId}/files/AGENTS.md`, { body: "a" });
      return { threadId, path: "AGENTS.md", sha256: createHash("sha256").update("a").digest("hex") };
    },

    async savedTest() {
      const { runId } = await run("done", "Hello", "brief");
      return { agent: "brief", ...(await act("admin", "tests.save", { runId, name: newName() })) };
    },

    /** Holds a picture and an archive, on which the model may have done something. */
    async stocked(message?: "look-at-it" | "move-it") {
      const { threadId } = await share(await owner.newThread());
      await stock(owner, `/threads/${threadId}`);
      if (!message) return { threadId };
      const runId = await owner.say(threadId, message);
      await owner.runOnce("done", runId);
      return { runId };
    },

    /** The team's, made by the joiner, with the same two files. */
    async folder() {
      const { id: folderId } = await act("joiner", "folders.create", { name: newName(), group: "team" });
      await stock(byToken.joiner, `/folders/${folderId}`);
      return { folderId };
    },

    async approval(message: "ask-finance" | "ask-me" | "ask-once") {
      return approvalOf((await run("waiting", message)).runId, message === "ask-me" ? "owner" : "approver");
    },

    async demoApproval() {
      const { threadId, runId } = await act("owner", "demo.start", { task: "refund-a-duplicate-charge" });
      await Promise.all([share(threadId), owner.runOnce("waiting", runId)]);
      return approvalOf(runId, "approver");
    },

    async invitation() {
      const email = emailOf(newName());
      const { rows } = await act("admin", "people.invite", { list: email });
      return { email, secret: new URL(rows[0].link.url).hash.slice(1) };
    },

    async linkedPerson() {
      const email = emailOf(newName());
      provider.answerAs({ sub: email, email, email_verified: true });
      await singleSignOnAt(product.url, provider);
      return { email };
    },

    async issuersAnswer() {
      const { url } = await act("owner", "credentials.begin", { connector: "drive" });
      return followAuthorization(url);
    },

    async close() {
      await product.stop();
      await Promise.all([mock.close(), shop.close(), provider.close(), wiki.close(), issuer.close()]);
    },
  };
  // A read changes nothing, so each of these need be arranged only once for all of them.
  const arrangers = ["run", "thread", "file", "stocked", "folder", "approval", "savedTest"] as const;
  const shared = Object.fromEntries(arrangers.map((name) => [name, once(scene[name])]));
  return { ...scene, forReading: { ...scene, ...shared } };
}

function once(arrange) {
  const made = new Map();
  return (...how) => {
    if (!made.has(`${how}`)) made.set(`${how}`, arrange(...how));
    return made.get(`${how}`);
  };
}

async function dataOf(response: Response) {
  const reply = await response.json();
  expect(response.status, JSON.stringify(reply)).toBe(200);
  return reply.result.data;
}

function configOf(mock: { url: string; apiKey: string }, shopUrl: string, wikiUrl: string): object {
  const roles = { admin: "admin", reviewer: "reviewer" };
  const groups = { joiner: ["team"], approver: ["finance", "demo-finance"] };
  return {
    providers: [{ name: "mock", baseUrl: mock.url, apiKey: mock.apiKey, models: [{ id: "claude-sonnet-5-6" }] }],
    users: people.map((who) => ({ email: emailOf(who), role: roles[who], groups: groups[who], password })),
    connectors: [
      { name: "shop", kind: "http", baseUrl: shopUrl, tools: ["refund", "hold", "ship"].map(toolNamed) },
      { name: "wiki", url: wikiUrl, credentials: "token" },
      { name: "drive", url: wikiUrl, credentials: "oauth" },
    ],
    agents: [
      { name: "helper", model, tools: ["files", "shop.*"] },
      { name: "brief", model, tools: ["files"], limits: { requests: 1 } },
      { name: "librarian", model, tools: ["wiki.*", "drive.*"] },
      { name: "team-only", model, groups: ["team"] },
    ],
    budgets: [{ name: "roomy", window: "month", tokens: 1e12 }],
    rules: [
      { name: "refunds", tool: "shop.refund", effect: "ask", approvers: ["finance"] },
      { name: "holds", tool: "shop.hold", effect: "ask", approvers: ["finance"], remember: true },
      { name: "shipping", tool: "shop.ship", effect: "allow" },
      { name: "writing", tool: "write_file", effect: "ask" },
    ],
  };
}
