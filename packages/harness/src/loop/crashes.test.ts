import { call, replies, says } from "@roundtrip/testkit";
import fc from "fast-check";
import { expect, test } from "vitest";
import { drive } from "./drive";
import { openThread, tool } from "./fixture";

const story = fc.record({
  replies: fc.array(fc.array(fc.constantFrom("look", "pay", "pay", "wire"), { minLength: 1, maxLength: 3 }), {
    minLength: 1,
    maxLength: 3,
  }),
  /** What happens at each commit in turn. A crash comes just before the commit is saved, or just after. */
  commits: fc.array(fc.constantFrom(...Array(8).fill("calm"), "before", "after", "after", "message"), {
    minLength: 8,
    maxLength: 30,
  }),
  answered: fc.array(fc.boolean(), { maxLength: 6 }),
  /** What the person does each time that the run waits. */
  moves: fc.array(fc.constantFrom("approve", "approve", "deny", "message", "stop"), { maxLength: 6 }),
});

async function play(story) {
  const [commits, answered, moves] = [[...story.commits], [...story.answered], [...story.moves]];
  const sent = [];
  async function act(_, { idempotencyKey }) {
    const { callId, seq } = thread.events("call.started").at(-1);
    sent.push({ callId, seq, idempotencyKey });
    return answered.shift() === false ? { isError: true, delivery: "unanswered", text: "Lost." } : { text: "Done." };
  }
  const thread = await openThread({
    tools: [
      tool("look", async () => ({ text: "Seen." })),
      ...["pay", "wire"].map((name) => tool(name, act, { effect: "outside" })),
    ],
    rules: async () => [
      { name: "all", version: 1, tool: "*", effect: "allow" },
      { name: "wires", version: 1, tool: "wire", effect: "ask" },
    ],
  });
  thread.mock.respond(({ body }) => {
    const names = story.replies[body.messages.filter(({ role }) => role === "assistant").length];
    return names ? replies(names.map((name) => call(name))) : says("Finished.");
  });
  thread.ports.journal = {
    ...thread.journal,
    async commit(commit) {
      const fate = commits.shift();
      if (fate === "message") thread.say("Wait!");
      if (fate === "before") return { kind: "fenced" };
      const result = await thread.journal.commit(commit);
      return fate === "after" && result.kind === "saved" ? { kind: "fenced" } : result;
    },
  };

  let outcome = await thread.ask("Go");
  while (thread.events("run.ended").length === 0) {
    const move = outcome === "waiting" ? (moves.shift() ?? "approve") : null;
    if (move === "message") thread.say("Wrong order!");
    if (move === "stop" || outcome === "paused") thread.stop();
    const isOpen = ({ approvalId, callId }) =>
      !thread.events("call.decided").some((event) => event.approvalId === approvalId) &&
      !thread.events("call.ended").some((event) => event.callId === callId);
    const ask = thread.events("call.asked").findLastIndex(isOpen) + 1;
    outcome = await (move === "approve" || move === "deny"
      ? thread.decide(ask, { decision: move })
      : drive(thread.ports));
  }
  return { thread, sent };
}

test("whatever crashes and answers a run meets, no action goes out twice, unjudged, or unapproved while in doubt", async () => {
  const seen = { doubted: 0, unknown: 0 };
  await fc.assert(
    fc.asyncProperty(story, async (story) => {
      const { thread, sent } = await play(story);
      const blocks = thread
        .events("request.replied")
        .flatMap(({ blocks }) => blocks.filter(({ type }) => type === "call"));
      const nameOf = (callId) => blocks.find(({ id }) => id === callId).name;
      const ended = thread.events("call.ended");
      expect(ended.map(({ callId }) => callId).sort()).toEqual(blocks.map(({ id }) => id).sort());
      expect(new Set(sent.map(({ idempotencyKey }) => idempotencyKey)).size).toBe(sent.length);

      for (const { callId, action } of ended.filter(({ action }) => action && action !== "unknown")) {
        expect(sent.some((action) => action.callId === callId)).toBe(action === "done");
      }
      for (const { callId, seq } of sent) {
        const latest = (type) => thread.events(type).findLast((event) => event.callId === callId && event.seq < seq);
        const doubt = ended.findLast(
          (event) => event.status === "unknown" && event.seq < seq && nameOf(event.callId) === nameOf(callId),
        );
        expect(latest("call.judged").verdict.effect).toBe(doubt || nameOf(callId) === "wire" ? "ask" : "allow");
        if (!doubt && nameOf(callId) !== "wire") continue;
        expect(latest("call.decided")).toMatchObject({
          decision: "approve",
          approvalId: latest("call.asked").approvalId,
        });
        expect(latest("call.asked").seq).toBeGreaterThan(doubt?.seq ?? 0);
        seen.doubted += Number(doubt !== undefined);
      }
      seen.unknown += ended.filter(({ status }) => status === "unknown").length;
    }),
    { seed: 7, numRuns: 80 },
  );
  expect(Math.min(seen.doubted, seen.unknown)).toBeGreaterThan(10);
});
