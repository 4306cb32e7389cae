import { calls, says } from "@roundtrip/testkit";
import { expect, test } from "vitest";
import { createMask, secretPlaceholder } from "../masking/mask";
import { latch, openThread, tool } from "./fixture";

test("of a burst of progress the first and the last are passed on, masked and cut, and none is recorded", async () => {
  const secret = "a-secret-of-some-length";
  const [frames, caughtUp] = [[], latch()];
  let report;
  const thread = await openThread({
    mask: createMask([secret]),
    onProgress: (frame) => frames.push(frame) === 2 && caughtUp.open(),
    tools: [
      tool("work", async (_, { progress }) => {
        report = progress;
        progress({ done: Number.NaN, total: -1 });
        for (let done = 1; done <= 1_000; done++)
          progress({ done, total: 1_000, message: `With\n${secret} ${"x".repeat(500)}` });
        await caughtUp.opened;
        return { text: "Done." };
      }),
    ],
  });
  thread.mock.script(calls("work"), says("Done."));
  await thread.ask("Go");
  report({ done: 1_001 });

  const ofCall = { type: "call.progress", runId: "run-1", callId: thread.events("call.ended")[0].callId };
  expect(frames).toEqual([
    { ...ofCall, done: 0 },
    { ...ofCall, done: 1_000, total: 1_000, message: `With ${secretPlaceholder} `.padEnd(200, "x") },
  ]);
  expect(JSON.stringify(thread.journal.events)).not.toContain("xxxx");
});
