import { createHash } from "node:crypto";
import { calls, says } from "@roundtrip/testkit";
import fc from "fast-check";
import { expect, test } from "vitest";
import { pack } from "../platform/packing";
import { openWorld } from "../runs/fixture";
import { getRequest, getRequestBody, getRequestReply } from "./operations";
import { followRecipe, writeRecipe } from "./recipe";

/** 4 KB of hex words. It compresses worse than prose does, which makes the ratio harder to meet. */
const page = (n) => createHash("shake256", { outputLength: 1820 }).update(`${n}`).digest("hex").replace(/.{8}/g, "$& ");

test.each([
  ["stays the same", 0, 1],
  ["changes on every request", 1, 200],
])(
  "200 requests read back exactly and take under 4 times the transcript when max_tokens %s",
  async (label, fewerPerTurn, distinct) => {
    const world = await openWorld({ requests: 200, isUnused: true });
    await world.startWorker(({ model, ...ports }) => {
      const prepare = (context, maxTokens) => model.prepare(context, maxTokens - fewerPerTurn * context.turns.length);
      return { ...ports, model: { ...model, prepare } };
    });
    for (let n = 1; n < 200; n++) {
      await world.upload(`${n}.txt`, page(n));
      world.mock.script(calls("read_file", { path: `${n}.txt` }));
    }
    world.mock.script(says("Done."));
    const runId = await world.send("Read them all");
    expect(await world.settled(runId)).toMatchObject({ status: "done", requestCount: 200 });

    const { requests } = world.mock;
    expect(new Set(requests.map(({ body }) => body.max_tokens)).size).toBe(distinct);
    const changes = requests.filter(
      ({ body }, index) => index > 0 && body.max_tokens !== requests[index - 1].body.max_tokens,
    );
    expect(changes).toHaveLength(distinct - 1);
    for (const [index, { bytes }] of requests.entries()) {
      expect(bytes.equals(await getRequestBody.call(world.owner, { runId, n: index + 1 }))).toBe(true);
    }

    // On disk, with indexes and dead rows.
    const { rows } = await world.service.pool.query(
      "SELECT sum(pg_total_relation_size(name))::int AS bytes FROM unnest($1::regclass[]) AS name",
      [["journals", "events", "inbox_items", "runs", "calls", "requests", "request_pieces"]],
    );
    const ratio = rows[0].bytes / requests[199].bytes.length;
    console.info(
      `max_tokens ${label}: ${rows[0].bytes} bytes for a transcript of ${requests[199].bytes.length} (${ratio.toFixed(2)}x)`,
    );
    expect(ratio).toBeLessThan(4);
  },
  240_000,
);

test("a request can be read back before the provider has answered", async () => {
  const world = await openWorld();
  await world.startWorker();
  world.mock.script(says("Never.", { fault: { holdHeaders: true } }));
  const ref = { runId: await world.send("Go"), n: 1 };
  const { bytes } = await world.mock.received(1);
  const sha256 = createHash("sha256").update(bytes).digest("hex");
  expect(await getRequest.call(world.owner, ref)).toEqual({ sha256, bytes: bytes.length, hasReply: false });
  await expect(getRequest.call(world.owner, { ...ref, n: 2 })).rejects.toMatchObject({ code: "not_found" });
});

test("arguments go back as the same bytes after being saved and reloaded", async () => {
  const world = await openWorld();
  await world.startWorker();
  const raw = '{"zebra":1,"a":2, "10":1.0,"2":12345678901234567890}';
  world.mock.script(calls("list_dir", raw), says("One."), says("Two."));
  const first = await world.send("Go");
  await world.settled(first);
  const second = await world.send("Again");
  await world.settled(second);
  const body = await getRequestBody.call(world.owner, { runId: second, n: 1 });
  expect(body).toEqual(world.mock.requests[2].bytes);
  expect(body.toString()).toContain(`"input":${raw}`);
  expect((await getRequestReply.call(world.owner, { runId: first, n: 2 })).toString()).toMatch(
    /^event: message_start.*message_stop/s,
  );
});

test("a body that has been tampered with is never returned", async () => {
  const world = await openWorld();
  await world.startWorker();
  world.mock.script(says("Done."));
  const runId = await world.send("Go");
  await world.settled(runId);
  await world.service.db.requestPiece.updateMany({ where: { payload: pack("]}") }, data: { payload: pack("] }") } });
  await expect(getRequestBody.call(world.owner, { runId, n: 1 })).rejects.toThrow("does not match its hash");
});

test("a recipe gives back any list, whatever came before it", () => {
  const list = fc.array(fc.constantFrom(..."abcdef"), { maxLength: 30 });
  const property = fc.property(list, list, (before, after) => {
    expect(followRecipe(before, writeRecipe(before, after))).toEqual(after);
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});
