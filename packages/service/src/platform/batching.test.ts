import { expect, test } from "vitest";
import { batched, shared } from "./batching";

/** Answers a batch only when told to. */
function heldBatches() {
  const batches = [];
  const ask = batched(
    (owner, items) => new Promise((resolve, reject) => batches.push({ owner, items, resolve, reject })),
  );
  const begun = (count) => expect.poll(() => batches.length).toBe(count);
  return { batches, ask, begun };
}

const owner = {};

test("items that come together share a batch, and each gets its own answer", async () => {
  const { batches, ask, begun } = heldBatches();
  const answers = Promise.all([1, 2, 3].map((item) => ask(owner, item)));
  await begun(1);
  batches[0].resolve(batches[0].items.map((item) => item * 10));
  expect(await answers).toEqual([10, 20, 30]);
});

test("a batch that hangs takes no later item, and does not hold it up for good", async () => {
  const { batches, ask, begun } = heldBatches();
  void ask(owner, "stuck");
  await begun(1);
  const later = ask(owner, "later");
  await begun(2);
  batches[1].resolve(["answered"]);
  expect(await later).toBe("answered");
  expect(batches.map(({ items }) => items)).toEqual([["stuck"], ["later"]]);
});

test("a failure reaches everyone in its batch, and nobody after it", async () => {
  const { batches, ask, begun } = heldBatches();
  const first = Promise.allSettled([ask(owner, 1), ask(owner, 2)]);
  await begun(1);
  batches[0].reject("down");
  expect((await first).map(({ reason }) => reason)).toEqual(["down", "down"]);
  const next = ask(owner, 3);
  await begun(2);
  batches[1].resolve(["up"]);
  expect(await next).toBe("up");
});

test("owners share no batch, and no batch is over its limit", async () => {
  const sizes = [];
  const ask = batched(async ({ name }, items) => {
    sizes.push(`${name} ${items.length}`);
    return items;
  });
  const [a, b] = [{ name: "a" }, { name: "b" }];
  const items = Array.from({ length: 201 }, (_, n) => n);
  expect(await Promise.all([...items.map((item) => ask(a, item)), ask(b, "b")])).toEqual([...items, "b"]);
  expect(sizes.sort()).toEqual(["a 1", "a 200", "b 1"]);
});

test("a shared reading is made once for those who ask together, and afresh for whoever asks later", async () => {
  let readings = 0;
  const read = shared(async () => ++readings);
  expect(await Promise.all([read(owner), read(owner)])).toEqual([1, 1]);
  expect(await read(owner)).toBe(2);
});
