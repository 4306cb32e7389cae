import { replies, says, text, thinking } from "@roundtrip/testkit";
import { expect, test } from "vitest";
import { openWorld } from "../runs/fixture";

const words = Array.from({ length: 100 }, (_, n) => `${n}😀 `.padStart(6, "w")).join("");

/** Joins one request's deltas, and checks that each begins where the one before it ended. */
function streamed(frames, request = 1, type = "text.delta") {
  return frames
    .filter((frame) => frame.type === type && frame.request === request)
    .reduce((soFar, delta) => {
      expect(delta.offset).toBe(soFar.length);
      return soFar + delta.text;
    }, "");
}

test("a reader from the start and one that joins in mid-reply both get every word once", async () => {
  const world = await openWorld();
  await world.startWorker();
  const early = await world.watch();
  let go = () => {};
  const next = new Promise((resolve) => (go = resolve));
  world.mock.script(
    replies([thinking("Hm."), text(words)], { chunkChars: 5, chunkDelayMs: 2, fault: { after: 52, next } }),
  );
  await world.send("Count");
  await expect.poll(() => streamed(early)).toContain("48😀");

  const late = await world.watch();
  go();
  for (const frames of [early, late]) {
    await expect.poll(() => frames.at(-1).type).toBe("run.ended");
    expect(streamed(frames)).toBe(words);
    expect(frames.filter((frame) => "seq" in frame)).toEqual(await world.events());
  }
  expect(streamed(early, 1, "thinking.delta")).toBe("Hm.");
});

test("a reader that joins a stalled reply gets its text from the saved partial", async () => {
  const world = await openWorld();
  await world.startWorker();
  world.mock.script(says("Saved so far", { chunkChars: 5, fault: { after: 1, next: "hang" } }));
  await world.send("Go");
  const early = await world.watch();
  await expect.poll(() => streamed(early)).toBe("Saved");
  const late = await world.watch((await world.events()).length);
  await expect.poll(() => late).toMatchObject([{ type: "text.delta", offset: 0, text: "Saved" }]);
});

test("a delta larger than the bus takes arrives whole, and a retry starts again from nothing", async () => {
  const world = await openWorld();
  await world.startWorker();
  const frames = await world.watch();
  const long = "\u0001😀".repeat(5_000);
  world.mock.script(
    says("Half of it", { chunkChars: 4, fault: { after: 1, next: "close" } }),
    says(long, { chunkChars: 100_000, fault: { after: 1, next: "hang" } }),
  );
  await world.send("Go");
  await expect.poll(() => streamed(frames, 2)).toBe(long);
  expect(streamed(frames, 1)).toBe("Half");
});

test("a long journal is read from any cursor, in order and with no gap", async () => {
  const world = await openWorld();
  await Promise.all(Array.from({ length: 230 }, (_, n) => world.upload(`${n}.txt`, "x")));
  expect((await world.watch(7)).map(({ seq }) => seq)).toEqual(Array.from({ length: 223 }, (_, n) => n + 8));
});
