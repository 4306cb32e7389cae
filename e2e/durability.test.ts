import { calls, says } from "@roundtrip/testkit";
import { descendantsOf } from "@roundtrip/testkit/product";
import { expect, test } from "vitest";
import { useWorld } from "./api-fixtures";

const world = useWorld({ ROUNDTRIP_LEASE_SECONDS: "4" });

test("a run goes on when its worker is killed in mid-reply, and what it wrote is not written again", async () => {
  const { product, mock, member } = world;
  mock.script(
    calls("write_file", { path: "log.txt", content: "once" }),
    says("Half of it", { fault: { after: 1, next: "hang" } }),
    says("All of it."),
  );
  const runId = await member.say(await member.newThread(), "Go");
  await mock.received(2);

  const worker = descendantsOf(product.command.child.pid).findLast(({ command }) => /worker\.m?js/.test(command));
  process.kill(worker.pid, "SIGKILL");

  expect(await member.runOnce("done", runId)).toMatchObject({
    answer: "All of it.",
    requestCount: 3,
    calls: [{ tool: "write_file", status: "ok" }],
  });
  expect(mock.requests[2].bytes).toEqual(mock.requests[1].bytes);
});
