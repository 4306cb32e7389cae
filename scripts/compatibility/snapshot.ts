// Writes what this version promises to later ones into compatibility/VERSION/. Run it once for each release.
import { createHash } from "node:crypto";
import { createWriteStream, existsSync } from "node:fs";
import { mkdir, writeFile } from "node:fs/promises";
import path from "node:path";
import { demoTasks } from "@roundtrip/demo";
import * as op from "@roundtrip/service";
import { waitUntil } from "../../apps/cli/src/processes/wait";
import { describeApi } from "../../apps/web/server/rest/openapi";
import { sections } from "../../apps/web/server/rest/routes";
import { version } from "../../package.json";
import { everything } from "../../packages/service/src/config/fixture";
import { withTemporaryService } from "../database/temporary-service";
import { fromRoot } from "../paths";

const runsTimeoutMs = 300_000;
const folder = fromRoot("compatibility", version);
if (existsSync(folder)) {
  console.error(`There is a snapshot of ${version}, and it is never rewritten. Raise the version first.`);
  process.exit(1);
}

/** Every demo task, one of which stays waiting for an approval; a fork, a folder, a comment and a rating. */
async function work(caller: op.Caller): Promise<void> {
  const { service } = caller;
  const isAtRest = async (): Promise<boolean> =>
    (await service.db.run.count({
      where: { OR: [{ status: { in: ["queued", "running"] } }, { isIndexed: false }] },
    })) === 0;
  const worker = await op.startWorker(service);
  const started = await Promise.all(demoTasks.map(({ id }) => op.startDemoTask.call(caller, { task: id })));
  await waitUntil(isAtRest, runsTimeoutMs);
  const runId = started[0]?.runId;
  await op.forkRun.call(caller, { runId, request: 2 });
  await op.addComment.call(caller, { runId, n: 1, text: "A comment" });
  await op.rateRun.call(caller, { runId, thumb: "down", note: "A note" });
  const { id: folderId } = await op.createFolder.call(caller, { name: "Notes" });
  await op.putFile.call(caller, { folderId, path: "a.txt", content: Buffer.from("In a folder") });
  await waitUntil(isAtRest, runsTimeoutMs);
  await worker.close(AbortSignal.abort());
}

async function runsOf(caller: op.Caller): Promise<object[]> {
  const runs = [];
  for (const { id: runId } of await caller.service.db.run.findMany({
    where: { isInherited: false },
    orderBy: { id: "asc" },
  })) {
    const { id, threadId, status, answer, requestCount, costMicroUsd } = await op.getRun.call(caller, { runId });
    const bodies = await Promise.all(
      Array.from({ length: requestCount }, (_, n) => op.getRequestBody.call(caller, { runId, n: n + 1 })),
    );
    const hashes = bodies.map((body) => createHash("sha256").update(body).digest("hex"));
    runs.push({ run: { id, threadId, status, answer, costMicroUsd }, hashes });
  }
  return runs;
}

await withTemporaryService(async (service) => {
  const apply = (yaml: string): Promise<unknown> => op.applyConfig(service, Buffer.from(yaml), { env: {} });
  await apply("users: [{ email: ada@example.com, role: admin }]");
  const caller = { service, person: await service.db.user.findFirstOrThrow() };
  await work(caller);
  await apply(everything);
  // Or it would erase these threads some day.
  await op.saveRetention.call(caller, {});

  const { secret, databaseUrl } = service.settings;
  const write = (name: string, value: object): Promise<void> =>
    writeFile(path.join(folder, name), `${JSON.stringify(value)}\n`);
  await mkdir(folder, { recursive: true });
  await op.writeBackup(databaseUrl, createWriteStream(path.join(folder, "backup.gz")));
  await write("contents.json", { secret, runs: await runsOf(caller) });
  await writeFile(path.join(folder, "config.yaml"), everything.trimStart());
  await write("openapi.json", describeApi(sections, "http://127.0.0.1:3000"));
  console.log(`Wrote ${path.relative(process.cwd(), folder)}`);
});
