import { createHash, randomBytes } from "node:crypto";
import { password } from "../api-fixtures";
import { emailOf, model, type Scene, type Someone, toolNamed } from "./scene";

export type Statuses = Record<Someone | "nobody", number>;

export interface Row {
  /** A tRPC procedure, a REST route below /api/v1, or both. */
  routes: string[];
  /** Says which, where a route has several rows. */
  of?: string;
  statuses: Statuses;
  /** A write must be out of reach of GET and of other origins. */
  writes: boolean;
  /** Valid input, about things that exist. A write gets new input after each success. */
  input(scene: Scene): object | undefined | Promise<object | undefined>;
}

function statuses(...[admin, reviewer, owner, watcher, joiner, approver, stranger, nobody]: number[]): Statuses {
  return { admin, reviewer, owner, watcher, joiner, approver, stranger, nobody };
}

// biome-ignore format: a table reads best in columns
const may = {
  //                       admin reviewer owner watcher joiner approver stranger nobody
  anyone:         statuses(200,  200,     200,  200,    200,   200,     200,     200),
  scraperOnly:    statuses(401,  401,     401,  401,    401,   401,     401,     401),
  noLonger:       statuses(409,  409,     409,  409,    409,   409,     409,     409),
  signedIn:       statuses(200,  200,     200,  200,    200,   200,     200,     401),
  theOwnersOwn:   statuses(409,  409,     200,  409,    409,   409,     409,     401),
  admins:         statuses(200,  403,     403,  403,    403,   403,     403,     401),
  overseers:      statuses(200,  200,     403,  403,    403,   403,     403,     401),
  team:           statuses(404,  404,     404,  404,    200,   404,     404,     401),
  teamOrAdmin:    statuses(200,  404,     404,  404,    200,   404,     404,     401),
  readers:        statuses(200,  200,     200,  200,    200,   404,     404,     401),
  overseersIn:    statuses(200,  200,     403,  403,    403,   404,     404,     401),
  writers:        statuses(403,  403,     200,  403,    200,   404,     404,     401),
  teamWriters:    statuses(403,  403,     404,  403,    200,   404,     404,     401),
  owner:          statuses(403,  403,     200,  403,    403,   404,     404,     401),
  ownerOrAdmin:   statuses(200,  403,     200,  403,    403,   404,     404,     401),
  concerned:      statuses(200,  200,     200,  200,    200,   200,     404,     401),
  approver:       statuses(403,  403,     403,  403,    403,   200,     404,     401),
  requester:      statuses(403,  403,     200,  403,    403,   403,     404,     401),
  answerParties:  statuses(200,  404,     200,  404,    404,   200,     404,     401),
  seeTheSchedule: statuses(200,  200,     200,  404,    404,   404,     404,     401),
  shapeIt:        statuses(403,  403,     200,  404,    404,   404,     404,     401),
  haltIt:         statuses(200,  403,     200,  404,    404,   404,     404,     401),
  listTheTokens:  statuses(200,  403,     200,  403,    403,   403,     403,     401),
  revokeTheToken: statuses(200,  404,     200,  404,    404,   404,     404,     401),
};

function row(writes: boolean) {
  return (routes: string, allowed: Statuses, input: Row["input"] | object = () => undefined, of?: string): Row => ({
    routes: routes.split(", "),
    of,
    statuses: allowed,
    writes,
    input: typeof input === "function" ? (input as Row["input"]) : () => input,
  });
}
const [read, write] = [row(false), row(true)];

/** Adds fields to what `make` arranges. */
const plus = (make: (scene: Scene) => Promise<object>, more: object) => async (scene: Scene) => ({
  ...(await make(scene)),
  ...more,
});
const thread = (scene: Scene) => scene.thread();
const file = (scene: Scene) => scene.file();
const stocked = (scene: Scene) => scene.stocked();
const folder = (scene: Scene) => scene.folder();
const [png, zip] = [{ path: "a.png" }, { path: "a.zip" }];
const askingFinance = (scene: Scene) => scene.approval("ask-finance");
const askingOwner = (scene: Scene) => scene.approval("ask-me");
const invited = async (scene: Scene) => ({ email: (await scene.invitation()).email });
const link = async (scene: Scene) => ({ secret: (await scene.invitation()).secret });

function run(...how: Parameters<Scene["run"]>) {
  return async (scene: Scene) => ({ runId: (await scene.run(...how)).runId });
}
const request = plus(run("done", "Hello"), { n: 1 });

async function unknownCall(scene: Scene) {
  const { runId, callId } = await scene.run("done", "lose-the-answer");
  return { runId, callId, happened: true };
}

async function shownPicture(scene: Scene) {
  const { runId } = await scene.stocked("look-at-it");
  const body = await scene.byToken.owner.json("GET", `/runs/${runId}/requests/2/body`);
  const [, data] = /"data":"([^"]+)"/.exec(JSON.stringify(body));
  return { runId, sha256: createHash("sha256").update(data, "base64").digest("hex") };
}

async function mounted(scene: Scene) {
  const mount = { ...(await scene.thread()), ...(await scene.folder()) };
  await scene.act("joiner", "files.mount", mount);
  return mount;
}

async function ownersComment(scene: Scene) {
  const { runId } = await scene.run("done", "Hello");
  return { runId, commentId: (await scene.act("owner", "comments.add", { runId, n: 1, text: "Odd." })).id };
}

async function rememberedAnswer(scene: Scene) {
  const approval = await scene.approval("ask-once");
  await scene.act("approver", "approvals.decide", { ...approval, decision: "deny", remember: "thread" });
  return { answerId: (await scene.look("approvals.remembered", {})).items[0].id };
}

/** In a budget of its own, since a decline bars the next appeal for a while. */
async function openAppeal(scene: Scene) {
  const name = scene.newName();
  await scene.product.apply(JSON.stringify({ budgets: [{ name, window: "month", tokens: 1e12 }] }));
  return { appealId: (await scene.act("owner", "appeals.make", { budget: name })).id };
}

async function topUp(scene: Scene) {
  return { topUpId: (await scene.act("admin", "topUps.grant", { budget: "roomy", tokens: 1 })).id };
}

const agent = ({ newName }: Scene) => ({ name: newName(), model });
const rule = ({ newName }: Scene) => ({ name: newName(), tool: "delete_file", effect: "deny", groups: ["others"] });
const idleBudget = ({ newName }: Scene) => ({ name: newName(), eachUser: true, group: "idle", window: "day", usd: 5 });
const connector = ({ newName, shop }: Scene) => ({
  name: newName(),
  kind: "http",
  baseUrl: shop.url,
  tools: [toolNamed("find")],
});
const webhook = ({ shop }: Scene) => ({
  enabled: false,
  url: `${shop.url}/hook`,
  secret: `whsec_${randomBytes(32).toString("base64")}`,
});
const credentials = ({ mock }: Scene) => ({ baseUrl: mock.url, apiKey: mock.apiKey });

/** Has the admin save what `make` describes, and refers to it by name. */
function saved(path: string, make: (scene: Scene) => { name: string }) {
  return async (scene: Scene) => {
    const entry = make(scene);
    await scene.act("admin", path, entry);
    return { name: entry.name };
  };
}

async function channel(scene: Scene) {
  await scene.act("admin", "notifications.saveWebhook", webhook(scene));
  return { channel: "webhook" };
}

async function deactivated(scene: Scene) {
  const { email } = await invited(scene);
  await scene.act("admin", "people.update", { email, active: false });
  return { email };
}

async function spareProvider(scene: Scene) {
  const name = scene.newName();
  await scene.act("admin", "providers.connect", {
    ...credentials(scene),
    name,
    model: "claude-sonnet-5-6",
    withAgent: false,
  });
  return { name };
}

const timetable = { cron: "0 3 29 2 *", timeZone: "UTC" };
const scheduleEntry = { name: "Leap day", agent: "helper", prompt: "Hello", ...timetable, enabled: false };
const schedule = async ({ act }: Scene) => ({ scheduleId: (await act("owner", "schedules.create", scheduleEntry)).id });

const aSchedule = "/schedules/{scheduleId}";
const aThread = "/threads/{threadId}";
const aFile = `${aThread}/files/{path}`;
const aFolder = "/folders/{folderId}";
const aRun = "/runs/{runId}";

// biome-ignore format: a table reads best with one row a line
export const table: Row[] = [
  read("GET /api/health", may.anyone),
  read("GET /api/metrics", may.scraperOnly),
  read("GET /openapi.json", may.anyone),
  read("setup.state", may.anyone),
  write("setup.createAdmin", may.noLonger, { token: "spent", email: emailOf("usurper"), password }),

  read("me, GET /me", may.signedIn),
  read("account.get, GET /me/account", may.signedIn),
  write("account.changePassword", may.signedIn, { current: password, password }),
  read("tokens.list, GET /tokens", may.signedIn, {}, "one's own"),
  read("tokens.list, GET /tokens", may.listTheTokens, { email: emailOf("owner") }, "the owner's"),
  write("tokens.create", may.signedIn, ({ newName }) => ({ name: newName() })),
  write("tokens.revoke, DELETE /tokens/{tokenId}", may.revokeTheToken, async ({ act, newName }) => ({ tokenId: (await act("owner", "tokens.create", { name: newName() })).id })),
  read("links.inspect", may.anyone, link),
  write("links.redeem", may.anyone, plus(link, { password })),

  read("people.directory, GET /directory", may.signedIn),
  read("people.list, GET /people", may.admins, {}),
  read("people.get, GET /people/{email}", may.admins, { email: emailOf("owner") }),
  write("people.update, PATCH /people/{email}", may.admins, plus(invited, { role: "reviewer" })),
  write("people.invite, POST /invitations", may.admins, ({ newName }) => ({ list: emailOf(newName()) })),
  write("people.erase, DELETE /people/{email}", may.admins, deactivated),
  write("people.withdraw", may.admins, invited),
  write("links.create, POST /people/{email}/link", may.admins, invited),
  read("groups.list", may.admins),
  write("groups.change, PATCH /groups/{name}", may.admins, async (scene) => ({ name: "others", add: [(await invited(scene)).email] })),

  read("signIn.get", may.admins),
  write("signIn.save", may.admins, async ({ oidc, newName, look }) => ({ oidc: { ...oidc, label: newName() }, baseRevision: (await look("signIn.get")).revision })),
  write("signIn.check", may.admins, ({ oidc }) => oidc),
  write("signIn.unlink", may.admins, (scene) => scene.linkedPerson()),

  read("providers.list", may.admins),
  write("providers.discover", may.admins, credentials),
  write("providers.connect", may.admins, (scene) => ({ ...credentials(scene), name: scene.newName(), model: "claude-sonnet-5-6" })),
  write("providers.update", may.admins, ({ mock }) => ({ name: "mock", apiKey: mock.apiKey })),
  write("providers.remove", may.admins, spareProvider),
  write("providers.saveModel", may.admins, async (scene) => ({ provider: (await spareProvider(scene)).name, id: "claude-opus-5-6" })),
  write("providers.removeModel", may.admins, async (scene) => ({ model: `${(await spareProvider(scene)).name}/claude-sonnet-5-6` })),
  write("providers.check", may.admins, { model }),
  read("GET /model-checks/{checkId}/requests/{n}/body", may.admins, async ({ act }) => ({ checkId: (await act("admin", "providers.check", { model })).id, n: 1 })),

  read("schedules.list, GET /schedules", may.signedIn, {}),
  read("schedules.preview, GET /timetable", may.signedIn, timetable),
  write("schedules.create, POST /schedules", may.signedIn, scheduleEntry),
  read(`schedules.get, GET ${aSchedule}, schedules.firings, GET ${aSchedule}/firings`, may.seeTheSchedule, schedule),
  write(`schedules.update, PUT ${aSchedule}`, may.shapeIt, plus(schedule, scheduleEntry)),
  write(`schedules.run, POST ${aSchedule}/run`, may.shapeIt, schedule),
  write(`schedules.switch, PATCH ${aSchedule}`, may.shapeIt, plus(schedule, { enabled: true }), "switching on"),
  write(`schedules.switch, PATCH ${aSchedule}`, may.haltIt, plus(schedule, { enabled: false }), "switching off"),
  write(`schedules.delete, DELETE ${aSchedule}`, may.haltIt, schedule),

  read("prices.list", may.admins),
  write("prices.set", may.admins, { model: "mock/claude-sonnet-5-6", usdPerMillionTokens: { input: 1, output: 5 } }),

  read("agents.list, GET /agents", may.signedIn),
  read("agents.get, GET /agents/{name}", may.signedIn, { name: "helper" }, "an open agent"),
  read("agents.get, GET /agents/{name}", may.teamOrAdmin, { name: "team-only" }, "a group's agent"),
  read("agents.options", may.admins),
  write("agents.save", may.admins, agent),
  write("agents.remove", may.admins, saved("agents.save", agent)),

  read("web.get", may.admins),
  write("web.save", may.admins, { privateHosts: [] }),
  write("web.tryFetch", may.admins, ({ shop }) => ({ url: shop.url, privateHosts: [] })),
  write("web.trySearch", may.admins, ({ shop }) => ({ searchUrl: shop.url, query: "tea" })),
  read("mcp.get", may.admins, { name: "wiki" }),
  write("mcp.save", may.admins, ({ newName, wiki }) => ({ name: newName(), url: wiki.url })),
  write("mcp.check", may.admins, { name: "wiki" }),
  write("mcp.switch", may.admins, { name: "wiki", off: ["find"] }),
  write("mcp.accept", may.admins, async ({ look }) => ({ name: "wiki", version: (await look("mcp.get", { name: "wiki" })).version })),
  write("mcp.addRules", may.admins, { name: "wiki", rules: [] }),
  read("credentials.list, GET /me/credentials", may.signedIn),
  write("credentials.save, PUT /me/credentials/{connector}", may.signedIn, ({ issuer }) => ({ connector: "wiki", token: issuer.personalToken() })),
  write("credentials.remove, DELETE /me/credentials/{connector}", may.signedIn, { connector: "wiki" }),
  write("credentials.begin, POST /me/credentials/{connector}/sign-in", may.signedIn, { connector: "drive" }),
  write("credentials.finish, POST /me/credentials", may.theOwnersOwn, (scene) => scene.issuersAnswer()),
  read("GET /oauth-client.json", may.anyone),

  read("connectors.list", may.admins),
  read("connectors.get", may.admins, { name: "shop" }),
  write("connectors.save", may.admins, connector),
  write("connectors.remove", may.admins, saved("connectors.save", connector)),
  write("connectors.addToAgent", may.admins, async (scene) => ({ name: "shop", agent: (await saved("agents.save", agent)(scene)).name })),
  read("connectors.review", may.admins, ({ shop }) => ({ name: "shop", baseUrl: shop.url, headers: {}, toolNames: ["find"] })),
  write("connectors.readOpenApi", may.admins, { source: { text: '{"openapi": "3.1.0", "paths": {"/orders": {"get": {}}}}' } }),
  read("connectors.reviewTool", may.admins, toolNamed("find")),
  write("connectors.try", may.admins, ({ shop }) => ({ name: "shop", baseUrl: shop.url, tool: toolNamed("find"), inputText: "{}", confirmed: true })),

  read("rules.overview, GET /rules", may.admins),
  read("rules.grid", may.admins, { by: "person" }),
  read("rules.versions", may.admins, { name: "refunds" }),
  read("rules.tool", may.admins, { pattern: "shop.refund" }),
  read("rules.review", may.admins, (scene) => ({ draft: rule(scene), isNew: true })),
  read("rules.replay", may.admins, (scene) => ({ draft: rule(scene), days: 1 })),
  read("rules.try", may.admins, { email: emailOf("owner"), tool: "shop.refund", inputText: "{}" }),
  write("rules.save, PUT /rules/{name}", may.admins, rule),
  write("rules.remove, DELETE /rules/{name}", may.admins, saved("rules.save", rule)),

  read("notifications.channels", may.admins),
  read("notifications.deliveries", may.admins, {}),
  write("notifications.saveMail", may.admins, ({ shop }) => ({ enabled: false, host: "127.0.0.1", port: Number(new URL(shop.url).port), from: emailOf("roundtrip") })),
  write("notifications.saveWebhook", may.admins, webhook),
  write("notifications.test", may.admins, channel),
  write("notifications.retry", may.admins, async (scene) => ({ deliveryId: (await scene.act("admin", "notifications.test", await channel(scene))).id })),
  write("notifications.remove", may.admins, channel),

  read("usage.report, GET /usage", may.signedIn, {}),
  read("usage.runs, GET /usage/runs", may.signedIn, {}),
  read("GET /usage/export", may.signedIn, {}),
  read("GET /usage/charges/export", may.signedIn, {}),
  read("usage.report, GET /usage", may.overseers, { person: "someone@example.com" }, "another's"),
  read("usage.runs, GET /usage/runs", may.overseers, { person: "someone@example.com" }, "another's"),
  read("GET /usage/export", may.overseers, { person: "someone@example.com" }, "another's"),
  read("GET /usage/charges/export", may.overseers, { person: "someone@example.com" }, "another's"),

  read("audit.list, GET /audit", may.admins, {}),
  read("audit.actions", may.admins),
  read("GET /audit/export", may.admins, { format: "csv" }),

  read("demo.tasks, GET /demo/tasks", may.signedIn),
  write("demo.start, POST /demo/tasks/{task}", may.signedIn, { task: "find-the-note" }),
  read(`demo.receipts, GET ${aThread}/demo-receipts`, may.readers, thread),
  write("demo.playFinance, POST /demo/approvals/{approvalId}", may.requester, plus((scene) => scene.demoApproval(), { decision: "approve" })),

  read("threads.list, GET /threads", may.signedIn, {}, "one's own"),
  read("threads.list, GET /threads", may.overseers, { scope: "all" }, "everyone's"),
  write("threads.create, POST /threads", may.signedIn, { agent: "helper" }, "an open agent"),
  write("threads.create, POST /threads", may.team, { agent: "team-only" }, "a group's agent"),
  read(`threads.get, GET ${aThread}`, may.readers, thread),
  read(`threads.outlook, GET ${aThread}/outlook`, may.readers, thread),
  read(`threads.events, GET ${aThread}/events`, may.readers, file),
  write(`threads.pickModel, PUT ${aThread}/model`, may.writers, plus(thread, { effort: "low" })),
  write(`threads.rename, PATCH ${aThread}`, may.owner, plus(thread, { title: "Mine" })),
  write(`threads.delete, DELETE ${aThread}`, may.owner, thread),
  write(`threads.share, POST ${aThread}/shares`, may.owner, plus(thread, { people: [emailOf("stranger")], level: "join" })),
  write(`threads.unshare, DELETE ${aThread}/shares`, may.ownerOrAdmin, plus(thread, { group: "team" })),
  write(`threads.send, POST ${aThread}/messages`, may.writers, plus(thread, { text: "Hello" })),

  read(`files.list, GET ${aThread}/files`, may.readers, thread),
  read(`files.preview, GET ${aFile}, GET ${aThread}/previews/{path}`, may.readers, file),
  write(`PUT ${aFile}`, may.writers, file),
  write(`files.delete, DELETE ${aFile}`, may.writers, file),
  read(`GET ${aThread}/pictures/{path}`, may.readers, plus(stocked, png)),
  read(`GET ${aThread}/archive`, may.readers, stocked),
  write(`files.unpack, POST ${aThread}/unpack`, may.writers, plus(stocked, zip)),
  read(`files.changes, GET ${aThread}/changes`, may.readers, thread),
  read(`files.runChanges, GET ${aRun}/changes`, may.readers, (scene) => scene.stocked("move-it")),
  write(`files.undo, POST ${aRun}/undo`, may.writers, (scene) => scene.stocked("move-it")),
  read(`GET ${aRun}/images/{sha256}`, may.readers, shownPicture),

  read("folders.list, GET /folders", may.signedIn),
  write("folders.create, POST /folders", may.signedIn, ({ newName }) => ({ name: newName() })),
  read(`folders.get, GET ${aFolder}`, may.team, folder),
  write(`folders.delete, DELETE ${aFolder}`, may.team, folder),
  read(`files.list, GET ${aFolder}/files, GET ${aFolder}/archive`, may.team, folder, "a folder"),
  read(`files.preview, GET ${aFolder}/previews/{path}, GET ${aFolder}/files/{path}, GET ${aFolder}/pictures/{path}`, may.team, plus(folder, png), "a folder"),
  write(`files.delete, PUT ${aFolder}/files/{path}, DELETE ${aFolder}/files/{path}`, may.team, plus(folder, png), "a folder"),
  write(`files.unpack, POST ${aFolder}/unpack`, may.team, plus(folder, zip), "a folder"),
  read(`folders.versions, GET ${aFolder}/versions`, may.team, folder),
  write(`folders.restore, POST ${aFolder}/restore`, may.team, plus(folder, { ...png, version: 1 })),
  read(`files.mounts, GET ${aThread}/mounts`, may.readers, thread),
  write(`files.mount, PUT ${aThread}/mounts/{folderId}`, may.teamWriters, mounted),
  write(`files.unmount, DELETE ${aThread}/mounts/{folderId}`, may.teamWriters, mounted),
  read("health, GET /system", may.admins),
  read("retention.get, GET /retention", may.admins),
  read("retention.preview", may.admins, { days: 90 }),
  write("retention.save, PUT /retention", may.admins, { days: 3_650 }),

  read("budgets.mine, GET /budgets/mine", may.signedIn),
  read("budgets.list, GET /budgets", may.overseers),
  read("budgets.people, GET /budgets/{name}/people", may.overseers, saved("budgets.save", idleBudget)),
  read("budgets.cheaperModels", may.admins),
  write("budgets.save, PUT /budgets/{name}", may.admins, idleBudget),
  write("budgets.remove, DELETE /budgets/{name}", may.admins, saved("budgets.save", idleBudget)),
  write("organisation.save, PUT /organisation", may.admins, { timeZone: "UTC" }),
  write("appeals.make, POST /appeals", may.signedIn, { budget: "roomy" }),
  read("appeals.mine, GET /appeals/mine", may.signedIn),
  read("appeals.list, GET /appeals, appeals.count", may.admins),
  write("appeals.decline, POST /appeals/{appealId}/decline", may.admins, openAppeal),
  read("topUps.list, GET /top-ups", may.admins, { budget: "roomy" }),
  write("topUps.grant, POST /top-ups", may.admins, { budget: "roomy", tokens: 1 }),
  write("topUps.revoke, DELETE /top-ups/{topUpId}", may.admins, topUp),

  read("runs.capacity, GET /capacity", may.signedIn),
  read(`runs.get, GET ${aRun}`, may.readers, run("done", "Hello")),
  read(`requests.get, GET ${aRun}/requests/{n}, GET ${aRun}/requests/{n}/body, GET ${aRun}/requests/{n}/reply`, may.readers, request),
  read("runs.list, GET /runs, runs.choices, GET /runs/choices, GET /runs/export", may.signedIn, {}),
  read(`runs.inspect, GET ${aRun}/trace, runs.twin, GET ${aRun}/twin, GET ${aRun}/findings`, may.readers, run("done", "Hello")),
  read(`runs.phrase, GET ${aRun}/sightings`, may.readers, plus(run("done", "Hello"), { phrase: "Hello" })),
  read(`requests.sent, GET ${aRun}/requests/{n}/blocks, requests.step, GET ${aRun}/requests/{n}/events`, may.readers, request),
  read(`requests.block, GET ${aRun}/requests/{n}/blocks/{index}`, may.readers, plus(request, { index: 0 })),
  read("ratings.mine, GET /threads/{threadId}/ratings, GET /threads/{threadId}/export", may.readers, thread),
  write("POST /imports", may.signedIn, { type: "user", message: { content: "Hello" } }),
  read(`ratings.list, GET ${aRun}/ratings, comments.list, GET ${aRun}/comments`, may.readers, run("done", "Hello")),
  write(`ratings.set, PUT ${aRun}/rating`, may.readers, plus(run("done", "Hello"), { thumb: "down" })),
  write(`ratings.review, POST ${aRun}/review`, may.overseersIn, run("done", "Hello")),
  write(`comments.add, POST ${aRun}/requests/{n}/comments`, may.readers, plus(request, { text: "Odd." })),
  write(`comments.delete, DELETE ${aRun}/comments/{commentId}`, may.ownerOrAdmin, ownersComment),
  write(`runs.stop, POST ${aRun}/stop`, may.ownerOrAdmin, run("waiting", "ask-me")),
  write(`runs.resume, POST ${aRun}/resume`, may.owner, run("paused", "look-around", "brief")),
  write(`runs.retry, POST ${aRun}/retry`, may.owner, run("failed", "fail-at-once")),
  read("context.get, GET /threads/{threadId}/context", may.readers, thread),
  write("context.edit, POST /threads/{threadId}/context/edits", may.writers, plus(thread, { edit: { kind: "note", text: "Mind this." } })),
  write("context.compact, POST /threads/{threadId}/context/compact", may.writers, async (scene) => ({ threadId: (await scene.run("done", "look-around")).threadId })),
  read("instructions.get, GET /instructions", may.signedIn),
  write("instructions.saveMine, PUT /instructions/mine", may.signedIn, { text: "" }),
  write("instructions.saveOrganisation, PUT /instructions/organisation", may.admins, { text: "" }),
  write("instructions.accept, POST /threads/{threadId}/instructions", may.writers, (scene) => scene.instructionFile()),
  read(`forks.options, GET ${aRun}/fork`, may.readers, plus(run("done", "Hello"), { request: 1 })),
  write(`forks.create, POST ${aRun}/fork`, may.readers, plus(run("done", "Hello"), { request: 1 })),
  write(`tests.save, POST ${aRun}/tests`, may.overseersIn, async (scene) => ({ runId: (await scene.run("done", "Hello")).runId, name: scene.newName() })),
  read("tests.list, GET /agents/{agent}/tests", may.overseers, { agent: "helper" }),
  write("tests.run, POST /agents/{agent}/rounds", may.overseers, async (scene) => ({ agent: (await scene.savedTest()).agent })),
  write("tests.delete, DELETE /tests/{testId}", may.overseers, async (scene) => ({ testId: (await scene.savedTest()).testId })),
  write(`runs.settle, POST ${aRun}/calls/{callId}/settle`, may.owner, unknownCall),

  read("approvals.list, GET /approvals", may.signedIn, {}),
  read("approvals.inbox, GET /approvals/inbox, approvals.news, GET /approvals/news", may.signedIn),
  read("approvals.get, GET /approvals/{approvalId}", may.concerned, askingFinance),
  read("approvals.background, GET /approvals/{approvalId}/background", may.approver, askingFinance),
  read("approvals.changes, GET /approvals/{approvalId}/changes", may.readers, askingOwner),
  write("approvals.decide, POST /approvals/{approvalId}", may.approver, plus(askingFinance, { decision: "approve" }), "a group's call"),
  write("approvals.decide, POST /approvals/{approvalId}", may.owner, plus(askingOwner, { decision: "approve" }), "the requester's call"),
  read("approvals.remembered, GET /remembered-answers", may.signedIn, {}),
  write("approvals.revoke, DELETE /remembered-answers/{answerId}", may.answerParties, rememberedAnswer),
  // Nearly last, since it needs all budgets gone.
  write("budgets.start", may.admins, async (scene) => {
    for (const { name } of (await scene.look("budgets.list")).items) await scene.act("admin", "budgets.remove", { name });
    return { timeZone: "UTC", budgets: [] };
  }),
  // Last, since with a token it ends every sign-in.
  write("PUT /me/password", may.signedIn, { current: password, password }),
];
