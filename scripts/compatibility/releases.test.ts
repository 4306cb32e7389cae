import { createHash } from "node:crypto";
import { createReadStream, readdirSync, readFileSync } from "node:fs";
import * as op from "@roundtrip/service";
import { createEmptyDatabase } from "@roundtrip/testkit/database";
import { describe, expect, onTestFinished, test } from "vitest";
import { describeApi } from "../../apps/web/server/rest/openapi";
import { sections } from "../../apps/web/server/rest/routes";
import { version as current } from "../../package.json";
import { serviceOn } from "../../packages/service/src/setup/fixture";
import { fromRoot, migrationsDir } from "../paths";
import { breaksBetween } from "./api-breaks";

const versions = readdirSync(fromRoot("compatibility"));

test("this version has a snapshot", () => {
  expect(versions).toContain(current);
});

describe.each(versions)("what %s left", (version) => {
  const file = (name) => fromRoot("compatibility", version, name);
  const { secret, runs } = JSON.parse(readFileSync(file("contents.json"), "utf8"));

  async function restored() {
    const { url, drop } = await createEmptyDatabase();
    onTestFinished(drop);
    await op.restoreBackup(url, migrationsDir, createReadStream(file("backup.gz")));
    await op.migrate(url, migrationsDir);
    const service = await serviceOn(url, secret);
    return { service, person: await service.db.user.findUniqueOrThrow({ where: { email: "ada@example.com" } }) };
  }

  test("no program that was written against its API breaks", () => {
    const promised = JSON.parse(readFileSync(file("openapi.json"), "utf8"));
    expect(breaksBetween(promised, describeApi(sections, ""))).toEqual([]);
  });

  test("its data opens: every run, request and file, and the settings with their secrets", async () => {
    const caller = await restored();
    const { service } = caller;
    expect(runs.flatMap(({ hashes }) => hashes).length).toBeGreaterThan(20);
    for (const { run, hashes } of runs) {
      expect(await op.getRun.call(caller, { runId: run.id })).toMatchObject({ ...run, requestCount: hashes.length });
      await op.inspectRun.call(caller, { runId: run.id });
      for (const [index, hash] of hashes.entries()) {
        const body = await op.getRequestBody.call(caller, { runId: run.id, n: index + 1 });
        expect(createHash("sha256").update(body).digest("hex")).toBe(hash);
      }
    }
    for (const { threadId, path, sha256 } of await service.db.file.findMany()) {
      const { content } = await op.getFile.call(caller, { threadId, path });
      expect(createHash("sha256").update(content).digest("hex")).toBe(sha256);
    }
    expect(await op.isRightSecret(service.db, secret)).toBe(true);
    // Nothing changes only if each stored secret is read back as the file gives it.
    expect((await op.applyConfig(service, readFileSync(file("config.yaml")), { env: {} })).changes).toEqual([
      "update retention",
    ]);
  });

  test("its threads go on", async () => {
    const caller = await restored();
    await caller.service.db.budget.deleteMany();
    const worker = await op.startWorker(caller.service);
    onTestFinished(() => worker.close(AbortSignal.abort()));
    const { threadId } = runs.find(({ run }) => run.status === "done").run;
    const { runId } = await op.sendMessage.call(caller, { threadId, text: "And now?" });
    await expect.poll(() => op.getRun.call(caller, { runId })).toMatchObject({ status: "done" });
  });
});
