import { createHash } from "node:crypto";
import { call, calls, fails, replies, says } from "@roundtrip/testkit";
import { expect, onTestFinished, test } from "vitest";
import { readImport } from "./exchange";
import { endRecord, headRecord } from "./exchange/thread-file";
import { limits } from "./limits";
import { openThread, tool } from "./loop/fixture";
import { createMask } from "./masking/mask";

function lower(name, value) {
  const usual = limits[name];
  onTestFinished(() => void Object.assign(limits, { [name]: usual }));
  Object.assign(limits, { [name]: value });
}

test("a tool without a time of its own has the usual one", async () => {
  lower("toolTimeoutMs", 20);
  const thread = await openThread({ tools: [tool("hang", () => new Promise(() => {}))] });
  thread.mock.script(calls("hang"), says("Sorry."));
  await thread.ask("Go");
  expect(thread.events("call.ended")).toMatchObject([
    { status: "error", text: "hang timed out after 0.02 s and changed nothing. Ask for less at once." },
  ]);
});

test("a provider can ask for a wait of five minutes, and not a second more", async () => {
  const thread = await openThread();
  thread.mock.script(...["300", "301"].map((seconds) => fails(429, { headers: { "retry-after": seconds } })));
  expect(await thread.ask("Go")).toBe("failed");
  expect(thread.events("request.failed").map(({ retryInMs }) => retryInMs)).toEqual([300_000, undefined]);
  expect(thread.events("run.ended")[0].message).toContain("asks to wait 6 minutes. Try again then.");
});

const dot = Buffer.from(
  "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==",
  "base64",
);

/** Each list is a reply, and each number in it a call that returns so many pictures. */
async function lookAt(...rounds) {
  const images = (count) => Array(count).fill({ mediaType: "image/png", content: dot });
  const look = tool("look", async ({ count }) => ({ text: "Here.", images: images(count) }));
  const thread = await openThread({ tools: [look] });
  thread.mock.script(...rounds.map((counts) => replies(counts.map((count) => call("look", { count })))), says("Seen."));
  expect(await thread.ask("Go")).toBe("done");
  const sent = thread.mock.requests.map(({ bytes }) => bytes.toString());
  return { thread, sent, pictures: sent.map((body) => body.split('"type":"image"').length - 1) };
}

test("one reply's results hold 20 pictures, and the call that brings one more is told to come again", async () => {
  const { thread, pictures } = await lookAt([5, 5, 5, 5, 1]);
  expect(pictures).toEqual([0, 20]);
  expect(thread.events("call.ended").filter(({ status }) => status === "error")).toMatchObject([
    { text: expect.stringMatching(/can return 20 pictures.*again in your next reply/) },
  ]);
});

test("a request holds 40 pictures, and one more drops those that the model has seen", async () => {
  const { sent, pictures } = await lookAt([20], [20], [1]);
  expect(pictures).toEqual([0, 20, 40, 1]);
  expect(sent.at(-1)).toContain("no longer shown. Make the call again");
});

/** Reads an export that holds one request of these pieces. */
function importOf(pieces) {
  const sha256 = createHash("sha256").update(pieces.join("")).digest("hex");
  const records = [
    headRecord({ id: "t", title: null, agent: "helper", owner: "ada" }),
    { type: "run.queued", runId: "r", person: "ada", at: 0 },
    { type: "request.body", sha256, pieces },
    endRecord,
  ];
  const file = records.map((record) => JSON.stringify(record)).join("\n");
  return [...readImport(file, { person: "ada", mask: createMask(), maskHeld: createMask() }).entries];
}

const message = ',{"role":"user","content":"Hi"}';

test("the pieces of an imported request", () => {
  importOf(Array(100_000).fill(message));
  expect(() => importOf(Array(100_001).fill(message))).toThrow(
    "Line 3 is past the limit of 100,000 pieces in one request.",
  );
});

test("the characters of an imported request", () => {
  lower("importedBodyCharsMax", 62);
  importOf([message, message]);
  expect(() => importOf([message, message.replace("Hi", "Hi!")])).toThrow(
    "Line 3 is past the limit of 62 characters in one request.",
  );
});

test("the messages in all the requests of an export", () => {
  lower("importedMessagesMax", 2);
  importOf([message, message]);
  expect(() => importOf([message, message, message])).toThrow("Line 3 is past the limit of 2 messages in all requests");
});
