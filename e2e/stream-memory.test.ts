import { createHash } from "node:crypto";
import { once } from "node:events";
import { get } from "node:http";
import { Readable } from "node:stream";
import { buffer } from "node:stream/consumers";
import { says } from "@roundtrip/testkit";
import { expect, onTestFinished, test } from "vitest";
import { eventsOf, useWorld } from "./api-fixtures";

const world = useWorld();

const megabyte = 1024 * 1024;
const runs = 24;
// JSON spends six bytes on a control character, so each reply is 0.6 MB as an event and as much again in deltas.
// It is noise because events wait in memory deflated: what arrives later would overstate a text that packs well.
const noise = createHash("shake128", { outputLength: 100_000 }).update("seed").digest();
const text = Buffer.from(noise.map((byte) => 16 + (byte % 16))).toString();

/** Opens a stream and reads nothing. Unlike `fetch`, this leaves the rest in the socket. */
async function stalled(path) {
  const request = get(`${world.product.url}${path}`, { agent: false, headers: world.member.headers });
  onTestFinished(() => void request.destroy());
  const [response] = await once(request, "response");
  return response;
}

/** A refused reply stays out of the context, so the thread never fills up. */
async function produce(threadId) {
  const events = eventsOf(await world.member.send("GET", `/threads/${threadId}/events`));
  for (let run = 0; run < runs; run++) {
    world.mock.script(says(text, { chunkChars: 10_000, stopReason: "refusal" }));
    const runId = await world.member.say(threadId, "More.");
    await events.until(({ data }) => data.type === "run.ended" && data.runId === runId);
  }
  await events.close();
}

test("a reader that stops reading is not read ahead for, and misses nothing when it goes on", async () => {
  const threadId = await world.member.newThread();
  const paths = [
    `/api/v1/threads/${threadId}/events`,
    `/api/trpc/threads.events?${new URLSearchParams({ input: JSON.stringify({ threadId }) })}`,
  ];
  const patient = await Promise.all(paths.map(stalled));
  const early = await Promise.all(paths.map(stalled));
  await produce(threadId);
  const late = await Promise.all(paths.map(stalled));

  for (const response of patient) {
    const events = eventsOf(new Response(Readable.toWeb(response) as ReadableStream));
    let ends = 0;
    const isLast = ({ data }) => {
      ends += [data].flat().filter(({ type }) => type === "run.ended").length;
      return ends === runs;
    };
    const frames = (await events.until(isLast)).flatMap(({ data }) => data);
    const numbers = frames.flatMap(({ seq }) => seq ?? []);
    expect(numbers).toEqual(numbers.map((_, index) => index + 1));
    const deltas = frames.filter(({ type }) => type === "text.delta");
    expect(deltas.reduce((chars, delta) => chars + delta.text.length, 0)).toBe(runs * text.length);
  }

  // With the journal gone, a reader can only get what was being held for it: by the server, and in the sockets.
  await world.member.json("DELETE", `/threads/${threadId}`);
  const held = await Promise.all([...early, ...late].map(async (response) => (await buffer(response)).length));
  expect(Math.max(...held)).toBeLessThan(11 * megabyte);
});
