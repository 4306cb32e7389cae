import { emptyThread, foldThread } from "@roundtrip/harness/views";
import { calls, says } from "@roundtrip/testkit";
import { expect, test } from "vitest";
import { openWorld } from "../runs/fixture";

test("a running call's progress reaches its row in the chat, and is gone with its result", async () => {
  const world = await openWorld();
  let finish;
  function run(_, { progress }) {
    progress({ done: 3, total: 10, message: "Counting" });
    return new Promise((resolve) => {
      finish = () => resolve({ text: "Ten files." });
    });
  }
  await world.startWorker((ports) => ({ ...ports, tools: ports.tools.map((tool) => ({ ...tool, run })) }));
  const frames = await world.watch();
  const row = () => foldThread(emptyThread, frames).items.find(({ kind }) => kind === "calls")?.calls[0];
  world.mock.script(calls("list_dir", { path: "." }), says("Done."));
  const runId = await world.send("Go");

  await expect
    .poll(row, { timeout: 30_000 })
    .toMatchObject({ status: "running", progress: { done: 3, total: 10, message: "Counting" } });
  finish();
  await world.settled(runId);
  await expect.poll(row).toMatchObject({ status: "ok", progress: null });
  expect(JSON.stringify(await world.events())).not.toContain("Counting");
});
