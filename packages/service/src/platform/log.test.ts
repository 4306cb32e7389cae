import { expect, test } from "vitest";
import { emptyService } from "../setup/fixture";
import { openLog } from "./log";

test("an outage is logged once for each kind of line, and any other error every time", () => {
  const lines = [];
  const log = openLog("warn", { write: (line) => lines.push(JSON.parse(line).msg) });
  const away = Object.assign(new Error("refused"), { code: "ECONNREFUSED" });
  for (const _ of [1, 2, 3]) {
    log.warn({ err: away }, "sweep");
    log.error({ err: away }, "run");
    log.warn({ err: new Error("a bug") }, "sweep");
  }
  expect(lines).toEqual(["sweep", "run", "sweep", "sweep", "sweep"]);
});

test("an error is logged with its cause, and without whatever else hangs on it", () => {
  const lines = [];
  const cause = Object.assign(new Error("reset"), { code: "ECONNRESET", client: { secretKey: 1234 } });
  openLog("warn", { write: (line) => lines.push(JSON.parse(line)) }).warn({ err: new Error("lost", { cause }) }, "Oh");
  expect(lines[0].err.message).toBe("lost");
  expect(lines[0].err.cause).toEqual({ name: "Error", message: "reset", code: "ECONNRESET", stack: cause.stack });
});

test("an error that quotes what it was given is logged without it", async () => {
  const { db } = await emptyService();
  const errors = await Promise.all([
    db.thread.create({ data: { title: "my salary" } }).catch((error) => error),
    db.$queryRaw`SELECT ${"my salary"}::text::uuid`.catch((error) => error),
    new Response('{"text": my salary}').json().catch((error) => error),
  ]);
  for (const err of errors) {
    const lines = [];
    openLog("warn", { write: (line) => lines.push(line) }).warn({ err }, "Oh");
    expect(err.message).toContain("my salary");
    expect(lines).toEqual([expect.not.stringContaining("salary")]);
  }
});
