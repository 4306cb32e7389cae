// Each arranges something in the scene, and returns the input that refers to it.
import { createHash, randomBytes } from "node:crypto";
import { model, type Scene, toolNamed } from "./scene";

/** Adds fields to what `make` arranges. */
export const plus = (make: (scene: Scene) => Promise<object>, more: object) => async (scene: Scene) => ({
  ...(await make(scene)),
  ...more,
});
export const thread = (scene: Scene) => scene.thread();
export const file = (scene: Scene) => scene.file();
export const stocked = (scene: Scene) => scene.stocked();
export const folder = (scene: Scene) => scene.folder();
export const [png, zip] = [{ path: "a.png" }, { path: "a.zip" }];
export const askingFinance = (scene: Scene) => scene.approval("ask-finance");
export const askingOwner = (scene: Scene) => scene.approval("ask-me");
export const invited = async (scene: Scene) => ({ email: (await scene.invitation()).email });
export const link = async (scene: Scene) => ({ secret: (await scene.invitation()).secret });

export function run(...how: Parameters<Scene["run"]>) {
  return async (scene: Scene) => ({ runId: (await scene.run(...how)).runId });
}
export const request = plus(run("done", "Hello"), { n: 1 });

export async function unknownCall(scene: Scene) {
  const { runId, callId } = await scene.run("done", "lose-the-answer");
  return { runId, callId, happened: true };
}

export async function shownPicture(scene: Scene) {
  const { runId } = await scene.stocked("look-at-it");
  const body = await scene.byToken.owner.json("GET", `/runs/${runId}/requests/2/body`);
  const [, data] = /"data":"([^"]+)"/.exec(JSON.stringify(body));
  return { runId, sha256: createHash("sha256").update(data, "base64").digest("hex") };
}

export async function mounted(scene: Scene) {
  const mount = { ...(await scene.thread()), ...(await scene.folder()) };
  await scene.act("joiner", "files.mount", mount);
  return mount;
}

export async function ownersComment(scene: Scene) {
  const { runId } = await scene.run("done", "Hello");
  return { runId, commentId: (await scene.act("owner", "comments.add", { runId, n: 1, text: "Odd." })).id };
}

export async function rememberedAnswer(scene: Scene) {
  const approval = await scene.approval("ask-once");
  await scene.act("approver", "approvals.decide", { ...approval, decision: "deny", remember: "thread" });
  return { answerId: (await scene.look("approvals.remembered", {})).items[0].id };
}

/** In a budget of its own, since a decline bars the next appeal for a while. */
export async function openAppeal(scene: Scene) {
  const name = scene.newName();
  await scene.act("admin", "budgets.save", { name, window: "month", tokens: 1e12 });
  return { appealId: (await scene.act("owner", "appeals.make", { budget: name })).id };
}

export async function topUp(scene: Scene) {
  return { topUpId: (await scene.act("admin", "topUps.grant", { budget: "roomy", tokens: 1 })).id };
}

export const agent = ({ newName }: Scene) => ({ name: newName(), model });
export const rule = ({ newName }: Scene) => ({
  name: newName(),
  tool: "delete_file",
  effect: "deny",
  groups: ["others"],
});
export const idleBudget = ({ newName }: Scene) => ({
  name: newName(),
  eachUser: true,
  group: "idle",
  window: "day",
  usd: 5,
});
export const connector = ({ newName, shop }: Scene) => ({
  name: newName(),
  kind: "http",
  baseUrl: shop.url,
  tools: [toolNamed("find")],
});
export const webhook = ({ shop }: Scene) => ({
  enabled: false,
  url: `${shop.url}/hook`,
  secret: `whsec_${randomBytes(32).toString("base64")}`,
});
export const credentials = ({ mock }: Scene) => ({ baseUrl: mock.url, apiKey: mock.apiKey });

/** Has the admin save what `make` describes, and refers to it by name. */
export function saved(path: string, make: (scene: Scene) => { name: string }) {
  return async (scene: Scene) => {
    const entry = make(scene);
    await scene.act("admin", path, entry);
    return { name: entry.name };
  };
}

export async function channel(scene: Scene) {
  await scene.act("admin", "notifications.saveWebhook", webhook(scene));
  return { channel: "webhook" };
}

export async function deactivated(scene: Scene) {
  const { email } = await invited(scene);
  await scene.act("admin", "people.update", { email, active: false });
  return { email };
}

export async function spareProvider(scene: Scene) {
  const name = scene.newName();
  await scene.act("admin", "providers.connect", {
    ...credentials(scene),
    name,
    model: "claude-sonnet-5-6",
    withAgent: false,
  });
  return { name };
}

export const timetable = { cron: "0 3 29 2 *", timeZone: "UTC" };
export const scheduleEntry = { name: "Leap day", agent: "helper", prompt: "Hello", ...timetable, enabled: false };
export const schedule = async ({ act }: Scene) => ({
  scheduleId: (await act("owner", "schedules.create", scheduleEntry)).id,
});
