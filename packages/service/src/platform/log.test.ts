import { expect, test } from "vitest";
import { openLog } from "./log";

test("an error is logged with its cause, and without whatever else hangs on it", () => {
  const lines = [];
  const cause = Object.assign(new Error("reset"), { code: "ECONNRESET", client: { secretKey: 1234 } });
  openLog("warn", { write: (line) => lines.push(JSON.parse(line)) }).warn({ err: new Error("lost", { cause }) }, "Oh");
  expect(lines[0].err.message).toBe("lost");
  expect(lines[0].err.cause).toEqual({ name: "Error", message: "reset", code: "ECONNRESET", stack: cause.stack });
});
