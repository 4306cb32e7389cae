import { call, calls, fails, replies, says } from "@roundtrip/testkit";
import { expect, test } from "vitest";
import { limits } from "../limits";
import { drive } from "./drive";
import { latch, openThread, tool } from "./fixture";
import { systemClock } from "./ports";

function newShutdown() {
  const [begun, deadline] = [new AbortController(), new AbortController()];
  return {
    signals: { begun: begun.signal, deadline: deadline.signal },
    begin: () => begun.abort(),
    breakOff: () => [begun.abort(), deadline.abort()],
  };
}

test("a reply and an action that are under way when a shutdown begins are finished, and nothing after them starts", async () => {
  const [first, second] = [newShutdown(), newShutdown()];
  const rest = latch();
  const paid = [];
  const pay = async ({ path }) => {
    second.begin();
    await new Promise(setImmediate);
    return { text: `${paid.push(path)}` };
  };
  const thread = await openThread({ tools: [tool("pay", pay, { effect: "outside" })] });
  const fault = { after: 1, next: rest.opened };
  thread.mock.script(replies([call("pay", { path: "a" }), call("pay", { path: "b" })], { fault }), says("Done."));

  const outcome = thread.ask("Go", first.signals);
  await thread.mock.received(1);
  first.begin();
  rest.open();
  expect([await outcome, paid]).toEqual(["yielded", []]);
  expect([await drive(thread.ports, second.signals), paid]).toEqual(["yielded", ["a"]]);
  expect([await drive(thread.ports), paid]).toEqual(["done", ["a", "b"]]);
  expect(thread.events("call.ended")).toMatchObject([{ status: "ok" }, { status: "ok" }]);
  expect(thread.mock.requests).toHaveLength(2);
});

test("a reply that outlasts any number of deadlines is sent again each time, and does not fail its run", async () => {
  const thread = await openThread();
  for (let n = 1; n <= limits.attemptsMax + 1; n++) {
    const shutdown = newShutdown();
    thread.mock.script(says("Half", { fault: { after: 1, next: "hang" } }));
    const outcome = n === 1 ? thread.ask("Go", shutdown.signals) : drive(thread.ports, shutdown.signals);
    await thread.mock.received(n);
    shutdown.breakOff();
    expect(await outcome).toBe("yielded");
  }
  thread.mock.script(says("Whole."));
  expect(await drive(thread.ports)).toBe("done");
  expect(new Set(thread.journal.bodies).size).toBe(1);
});

test("a backoff is handed over as soon as a shutdown begins", async () => {
  const thread = await openThread({ clock: systemClock });
  const shutdown = newShutdown();
  thread.mock.script(fails(429, { headers: { "retry-after": "290" } }));
  const outcome = thread.ask("Go", shutdown.signals);
  await expect.poll(() => thread.events("request.failed")).toHaveLength(1);
  shutdown.begin();
  expect(await outcome).toBe("yielded");
});

test("an action that the deadline catches between its record and its sending is known not to have gone out", async () => {
  const paid = [];
  const thread = await openThread({
    tools: [tool("pay", async () => ({ text: `${paid.push(1)}` }), { effect: "outside" })],
  });
  const shutdown = newShutdown();
  thread.ports.journal = {
    ...thread.journal,
    commit(commit) {
      if (commit.entries.some(({ event }) => event.type === "call.started")) shutdown.breakOff();
      return thread.journal.commit(commit);
    },
  };
  thread.mock.script(calls("pay"));
  expect([await thread.ask("Go", shutdown.signals), paid]).toEqual(["yielded", []]);
  expect(thread.events("call.ended")).toMatchObject([{ status: "error", action: "not_started" }]);
});
