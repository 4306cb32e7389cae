import type { Frame, JournalEvent, Ports } from "@roundtrip/harness";
import { calls, type MockAnthropic, says, startMockAnthropic } from "@roundtrip/testkit";
import { pngOf } from "@roundtrip/testkit/documents";
import { expect, onTestFinished } from "vitest";
import type { z } from "zod";
import { readEvents } from "../journal/read";
import type { Caller, Person } from "../platform/operation";
import { openService, type Service } from "../platform/service";
import type { Settings } from "../platform/settings";
import { type Installed, installed } from "../setup/fixture";
import { sendMessage } from "../threads/messages";
import { createThread } from "../threads/operations";
import { watchThread } from "../threads/watch";
import { putFile } from "../workspace/operations";
import { getRun } from "./operations";
import { startWorker, type Worker } from "./worker";

type RunReport = Awaited<ReturnType<typeof getRun.call>>;

export interface World extends Pick<Installed, "service" | "apply"> {
  mock: MockAnthropic;
  owner: Caller;
  /** An admin, who can therefore read the thread. */
  other: Caller;
  /** Adds NAME@example.com, a member unless told otherwise. */
  newcomer(name: string, as?: Partial<Pick<Person, "role" | "groups">>): Promise<Caller>;
  threadId: string;
  /** Sets the clock by which this service and its workers tell budgets' windows. It stands still from then on. */
  setTime(moment: string | number): void;
  /** A worker with connections of its own, as it has in its own process. */
  startWorker(adapt?: (ports: Ports) => Ports, settings?: Partial<Settings>): Promise<Worker>;
  send(text: string): Promise<string>;
  upload(path: string, content: string | Uint8Array): Promise<unknown>;
  run(runId: string): Promise<RunReport>;
  /** Waits until the run has ended, paused or parked. */
  settled(runId: string): Promise<RunReport>;
  events(): Promise<JournalEvent[]>;
  /** Resolves, once the reader has caught up, with a list that goes on growing. */
  watch(after?: number): Promise<Frame[]>;
}

/** One thread of an agent on the strict mock, with no worker yet. The test fails if the mock refuses a request. */
export async function openWorld({
  requests = 50,
  settings = {} as Partial<Settings>,
  isUnused = false,
} = {}): Promise<World> {
  const { service, apply, connect } = await installed({ isUnused });
  // Left to choose, every worker would first try a command in a sandbox, which few tests go on to use.
  Object.assign(service.settings, { shell: "just-bash" }, settings);
  const mock = await startMockAnthropic({ apiKey: "a-dummy-key-of-no-known-shape", models: { "claude-sonnet-9": {} } });
  onTestFinished(async () => {
    await mock.close();
    expect(mock.refused).toEqual([]);
  });
  await apply(`
    providers: [{ name: mock, kind: anthropic, baseUrl: "${mock.url}", apiKey: ${mock.apiKey}, models: [{ id: claude-sonnet-5-6 }] }]
    users: [{ email: owner@example.com, role: member }, { email: other@example.com, role: admin }]
    agents: [{ name: helper, model: mock/claude-sonnet-5-6, instructions: Help., tools: [files], limits: { requests: ${requests} } }]`);
  const caller = async (email: string): Promise<Caller> => ({
    service,
    person: await service.db.user.findUniqueOrThrow({ where: { email } }),
  });
  const owner = await caller("owner@example.com");
  const { id: threadId } = await createThread.call(owner, { agent: "helper" });
  const run = (runId: string): Promise<RunReport> => getRun.call(owner, { runId });

  return {
    ...{ service, apply, mock, owner, threadId, run },
    other: await caller("other@example.com"),
    newcomer: async (name, as) => ({
      service,
      person: await service.db.user.create({ data: { email: `${name}@example.com`, role: "member", ...as } }),
    }),
    setTime(moment) {
      service.now = () => new Date(moment).getTime();
    },
    async startWorker(adapt, own) {
      const settings = { ...service.settings, logLevel: "error" as const, ...own };
      const isDirect = settings.databaseUrl === service.settings.databaseUrl;
      return workerOn(await openService(settings, () => service.now(), isDirect ? connect : undefined), adapt);
    },
    send: async (text) => (await sendMessage.call(owner, { threadId, text })).runId,
    upload: (path, content) => putFile.call(owner, { threadId, path, content: Buffer.from(content) }),
    async settled(runId) {
      const status = async () =>
        (await service.pool.query("SELECT status FROM runs WHERE id = $1", [runId])).rows[0].status;
      await expect.poll(status, { timeout: 150_000, interval: 20 }).not.toMatch(/queued|running/);
      return run(runId);
    },
    events: () => readEvents(service.db, threadId, 0, 2 ** 31 - 1),
    watch: (after) => collectFrames(owner, threadId, after),
  };
}

/** Those of the fields that an operation takes, since some refuse all others. Of a thread or a folder, it gets the thread. */
export function inputFor({ input }: { input: z.ZodObject }, fields: object): object {
  const takes = (name: string): boolean =>
    name in input.shape && !(name === "folderId" && input.shape[name].isOptional());
  return Object.fromEntries(Object.entries({ folderId: "f", ...fields }).filter(([name]) => takes(name)));
}

/** A finished run in which the model has looked at `a.png`, so that every kind of read finds something. */
export async function runWithPicture(
  world: World,
  text: string,
): Promise<{ runId: string; path: string; sha256?: string }> {
  await world.startWorker();
  await world.upload("a.png", await pngOf(8, 8));
  world.mock.script(calls("read_file", { path: "a.png" }), says("Done."));
  const runId = await world.send(text);
  await world.settled(runId);
  const ended = (await world.events()).find((event) => event.type === "call.ended");
  return { runId, path: "a.png", sha256: ended?.images?.[0]?.sha256 };
}

async function workerOn(service: Service, adapt?: (ports: Ports) => Ports): Promise<Worker> {
  const worker = await startWorker(service, adapt);
  let closed: Promise<void> | undefined;
  const close = (deadline: AbortSignal): Promise<void> => (closed ??= worker.close(deadline).then(service.close));
  onTestFinished(() => close(AbortSignal.abort()));
  return { close };
}

async function collectFrames(caller: Caller, threadId: string, after?: number): Promise<Frame[]> {
  const frames: Frame[] = [];
  const controller = new AbortController();
  const stream = await watchThread.call(caller, { threadId, after });
  return new Promise((caughtUp, failed) => {
    async function read(): Promise<void> {
      for await (const batch of stream(controller.signal)) {
        frames.push(...batch);
        if (batch.length === 0) caughtUp(frames);
      }
    }
    const reading = read().catch(failed);
    onTestFinished(() => {
      controller.abort();
      return reading;
    });
  });
}
