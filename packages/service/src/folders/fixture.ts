import type { EventOf } from "@roundtrip/harness";
import { type call, replies, says } from "@roundtrip/testkit";
import type { Caller } from "../platform/operation";
import type { Settings } from "../platform/settings";
import { openWorld, type World } from "../runs/fixture";
import { getFile, listFiles, putFile } from "../workspace/operations";
import { mountFolder } from "./mounts";
import { createFolder } from "./operations";

type Block = ReturnType<typeof call>;
type Place = { threadId: string } | { folderId: string };

interface Office extends World {
  /** In the group finance, like the owner, with no access to the thread. */
  colleague: Caller;
  /** Of finance/Books, which the thread mounts writable. */
  folderId: string;
  save(path: string, content: string | Uint8Array, by?: Caller): Promise<{ sha256: string }>;
  /** Each file's text, by its path. */
  contents(place?: Place, by?: Caller): Promise<Record<string, string>>;
  /** Has the model make these calls, one reply each, and waits until the run ends or asks. */
  act(...blocks: Block[]): Promise<{ runId: string; status: string; results: EventOf<"call.ended">[] }>;
  resultsOf(runId: string): Promise<EventOf<"call.ended">[]>;
}

export const books = "folders/finance/Books";

/** An agent with the file tools and the shell, under `rules` (the items of a YAML list), and a worker. */
export async function openOffice({ rules = "", settings = {} as Partial<Settings> } = {}): Promise<Office> {
  const world = await openWorld({ settings: { shell: undefined, ...settings } });
  const { service, threadId } = world;
  await world.apply(`
    agents: [{ name: helper, model: mock/claude-sonnet-5-6, instructions: Help., tools: [files, shell] }]
    rules: [${rules.replaceAll("\n", " ")}]`);
  const { owner } = world;
  owner.person = await service.db.user.update({ where: { id: owner.person.id }, data: { groups: ["finance"] } });
  const colleague = await world.newcomer("colleague", { groups: ["finance"] });
  const { id: folderId } = await createFolder.call(colleague, { name: "Books", group: "finance" });
  await mountFolder.call(owner, { threadId, folderId, writable: true });
  await world.startWorker();

  const resultsOf: Office["resultsOf"] = async (runId) =>
    (await world.events()).flatMap((event) => (event.type === "call.ended" && event.runId === runId ? event : []));
  return {
    ...{ ...world, colleague, folderId, resultsOf },
    save: (path, content, by = colleague) => putFile.call(by, { folderId, path, content: Buffer.from(content) }),
    async contents(place = { folderId }, by = owner) {
      const { items } = await listFiles.call(by, place);
      const texts = items.map(async ({ path }) => [
        path,
        Buffer.from((await getFile.call(by, { ...place, path })).content).toString(),
      ]);
      return Object.fromEntries(await Promise.all(texts));
    },
    async act(...blocks) {
      world.mock.script(...blocks.map((block) => replies([block])), says("Done."));
      const runId = await world.send("Go");
      const { status } = await world.settled(runId);
      return { runId, status, results: await resultsOf(runId) };
    },
  };
}
