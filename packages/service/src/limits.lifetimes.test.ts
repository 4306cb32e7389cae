import { startMockIssuer } from "@roundtrip/testkit/mcp";
import { expect, onTestFinished, test, vi } from "vitest";
import { largeRefunds, openShop, refund } from "./approvals/fixture";
import { authorize, openMcpWorld, startServer } from "./connectors/mcp/fixture";
import { finishCredential } from "./connectors/mcp/personal";
import { secretOf, team } from "./people/fixture";
import { invitePeople } from "./people/invitations";
import { createLink, inspectLink } from "./people/links";

const minuteMs = 60_000;
const dayMs = 86_400_000;

/** Only the date stands still. Timers go on. */
function stopClockAt(moment) {
  onTestFinished(() => void vi.useRealTimers());
  vi.setSystemTime(moment);
  return moment;
}

test("a reset link lasts a day, an invitation seven, and a sign-in thirty", async () => {
  const { ada, stranger, signedIn, isSignedIn } = await team();
  const start = stopClockAt(Date.now());
  const bob = await signedIn("bob");
  const reset = await createLink.call(ada, { email: "bob@example.com" });
  const { rows } = await invitePeople.call(ada, { list: "cy@example.com" });

  for (const [link, days] of [
    [reset, 1],
    [rows[0].link, 7],
  ]) {
    const open = () => inspectLink.call(stranger, { secret: secretOf(link) });
    stopClockAt(start + days * dayMs - 1);
    await open();
    stopClockAt(start + days * dayMs);
    await expect(open()).rejects.toThrow(/has expired.*Ask an admin for a new one/);
  }
  stopClockAt(start + 30 * dayMs - 1);
  expect(await isSignedIn(bob)).toBe(true);
  stopClockAt(start + 30 * dayMs);
  expect(await isSignedIn(bob)).toBe(false);
});

test("a sign-in to an MCP server must be finished in 15 minutes", async () => {
  const [{ owner, connect }, issuer] = await Promise.all([openMcpWorld(), startMockIssuer()]);
  onTestFinished(() => issuer.close());
  await connect({ url: (await startServer({ tools: [{ name: "find" }], issuer })).url, credentials: "oauth" });
  async function finishAfter(ms) {
    const start = stopClockAt(Date.now());
    const answer = await authorize(owner);
    stopClockAt(start + ms);
    return finishCredential.call(owner, answer);
  }
  expect(await finishAfter(15 * minuteMs - 1)).toMatchObject({ status: "connected" });
  await expect(finishAfter(15 * minuteMs)).rejects.toThrow(/over 15 minutes old.*Start it again/);
});

test("an approval is open for three days, to arguments of 200,000 characters", async () => {
  const { park, decide, worker, finance } = await openShop(largeRefunds);
  const before = Date.now();
  const { approvals } = await park([refund({ order: "1", amount: 500 }), refund({ order: "2", amount: 500 })]);
  const after = Date.now();
  await worker.close(AbortSignal.abort());
  const approve = (n, chars) => {
    const order = "1".repeat(chars - '{"order":""}'.length);
    return decide(approvals[n], { decision: "approve", input: { order } }, finance);
  };

  stopClockAt(before + 3 * dayMs - 1);
  await expect(approve(0, 200_001)).rejects.toThrow("The arguments can have at most 200,000 characters.");
  await approve(0, 200_000);
  stopClockAt(after + 3 * dayMs);
  await expect(approve(1, 20)).rejects.toThrow("waited too long for an answer, and did not run");
});
