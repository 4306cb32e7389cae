import { call, calls, replies, says } from "@roundtrip/testkit";
import { expect, test } from "vitest";
import { drive } from "./drive";
import { loseLease, openThread, tool } from "./fixture";

const never = () => new Promise(() => {});
const lost = async () => ({ isError: true, delivery: "unanswered", text: "The connection broke." });
const refused = async () => ({ isError: true, delivery: "unsent", text: "Nobody listens there." });

/** A `pay` tool that behaves as each of `attempts` in turn, and succeeds from then on. */
async function payThread(attempts, rest = {}) {
  const keys = [];
  const run = (_, { idempotencyKey }) =>
    (attempts[keys.push(idempotencyKey) - 1] ?? (async () => ({ text: "Paid." })))();
  const tools = [
    tool("pay", run, { effect: "outside", ...rest }),
    tool("mail", async () => ({ text: "Sent." }), { effect: "outside" }),
  ];
  return { thread: await openThread({ tools }), keys };
}

test.each([
  ["no answer", lost, "unknown", "unknown"],
  ["its timeout", never, "unknown", "unknown"],
  ["a throw", () => Promise.reject(new Error("Oops")), "unknown", "unknown"],
  ["no connection", refused, "error", "not_started"],
  ["an error for an answer", async () => ({ isError: true, text: "404" }), "error", "done"],
])("an action that meets %s is recorded for what is known of it", async (_, attempt, status, action) => {
  const { thread } = await payThread([attempt], { timeoutMs: 20 });
  thread.mock.script(calls("pay"), calls("pay"), says("Done."));
  expect(await thread.ask("Go")).toBe(status === "unknown" ? "waiting" : "done");
  const [ended] = thread.events("call.ended");
  expect(ended).toMatchObject({ status, action });
  expect(ended.text.includes("may or may not")).toBe(status === "unknown");
});

test("after an unknown outcome that tool alone asks, in later runs too, until a person settles it", async () => {
  const { thread, keys } = await payThread([lost]);
  thread.mock.script(replies([call("pay", {}, "first")]), calls("mail"), says("Please check."));
  expect(await thread.ask("Go")).toBe("done");

  thread.mock.script(calls("pay"), calls("pay"), says("Done."));
  expect(await thread.ask("Again")).toBe("waiting");
  expect(await thread.decide(1, { decision: "approve" })).toBe("waiting");
  expect(await thread.decide(2, { decision: "deny" })).toBe("done");
  expect(thread.events("call.asked")).toMatchObject([{ unknownCallId: "first" }, { unknownCallId: "first" }]);

  thread.journal.post({ type: "call.settled", runId: "run-1", callId: "first", person: "person", happened: false });
  thread.mock.script(calls("pay"), says("Done."));
  expect(await thread.ask("Once more")).toBe("done");
  expect(new Set(keys).size).toBe(3);
  expect(thread.journal.bodies.at(-1).match(/it did not take effect/g)).toHaveLength(1);
});

test("a twin in the same reply asks too, although it was allowed before the first was lost", async () => {
  const { thread, keys } = await payThread([lost]);
  thread.mock.script(replies([call("pay"), call("pay")]));
  expect(await thread.ask("Go")).toBe("waiting");
  expect(keys).toHaveLength(1);
});

test("an approval does not cover an action that was lost after it was asked for", async () => {
  const { thread, keys } = await payThread([lost]);
  thread.ports.rules = async () => [{ name: "careful", version: 1, tool: "*", effect: "ask" }];
  thread.mock.script(replies([call("pay", {}, "first"), call("pay", {}, "second")]), says("Done."));
  await thread.ask("Go");
  await thread.decide(2, { decision: "approve" });
  expect(await thread.decide(1, { decision: "approve" })).toBe("waiting");
  expect(keys).toHaveLength(1);
  expect(thread.events("call.asked")[2]).toMatchObject({ callId: "second", unknownCallId: "first" });
  expect(await thread.decide(3, { decision: "approve" })).toBe("done");
  expect(keys).toHaveLength(2);
});

test.each([
  ["goes out again under the same key", [never], "ok"],
  ["stays unknown if the second attempt cannot connect", [never, refused], "unknown"],
  [
    "stays unknown if the second attempt is turned away",
    [never, async () => ({ isError: true, text: "429" })],
    "unknown",
  ],
])("an idempotent action that a lost driver left open %s", async (_, attempts, status) => {
  const { thread, keys } = await payThread(attempts, { idempotent: true });
  thread.mock.script(calls("pay"), says("Done."));
  await loseLease(thread, () => expect.poll(() => keys).toHaveLength(1));
  expect(await drive(thread.ports)).toBe("done");
  expect(keys).toEqual([expect.stringMatching(/^[0-9a-f-]{36}$/), keys[0]]);
  expect(thread.events("call.ended")).toMatchObject([{ status }]);
});

test("an idempotent action that has been forbidden since is not sent again", async () => {
  const { thread, keys } = await payThread([never], { idempotent: true });
  thread.mock.script(calls("pay"), says("Done."));
  await loseLease(thread, () => expect.poll(() => keys).toHaveLength(1));
  thread.ports.rules = async () => [];
  await drive(thread.ports);
  expect([keys.length, thread.events("call.ended")[0].status]).toEqual([1, "unknown"]);
});

test("an action that is found to have happened makes its tool ask until the model has heard so", async () => {
  const { thread, keys } = await payThread([lost]);
  thread.mock.script(replies([call("pay", {}, "first")]));
  thread.mock.respond(() => {
    thread.journal.post({ type: "call.settled", runId: "run-1", callId: "first", person: "person", happened: true });
    return replies([call("pay"), call("pay")]);
  });
  expect(await thread.ask("Go")).toBe("waiting");
  expect(await thread.decide(1, { decision: "deny" })).toBe("waiting");
  expect(keys).toHaveLength(1);

  thread.mock.script(calls("pay"), says("Done."));
  expect(await thread.decide(2, { decision: "deny" })).toBe("done");
  expect(keys).toHaveLength(2);
  expect(thread.journal.bodies.at(-1).match(/it did take effect/g)).toHaveLength(1);
});
