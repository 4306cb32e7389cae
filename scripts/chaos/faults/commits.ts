import type { Caught } from "../gate";
import type { Order } from "../scenario/orders";
import type { WorkerCommit } from "../stack/stack";
import { waitFor } from "../wait";
import { type Fault, type Round, runsItsCourse } from "./fault";

/**
 * The commit reaches Postgres between the successor's taking the lease and its first event. Both workers then hold the
 * same `seq`, and both are about to send the same refund, so nothing but the epoch can tell them apart.
 */
export const freezeBeforeCommitLands: Fault = async (round) => {
  const caught = await commitBeforeRefund(round);
  if (!caught) return false;
  const { value: late, order } = caught;
  late.worker.freeze();
  round.struck();

  let successor: Caught<WorkerCommit> | null = null;
  const isSuccessors = ({ threadId, epoch, events }: WorkerCommit): boolean =>
    threadId === late.threadId && epoch > late.epoch && events.length > 0;
  const over = waitFor(`a takeover of order ${order.number}`, () => successor !== null || order.finished, round.signal);
  successor = await round.stack.commits.catch(isSuccessors, over);
  if (successor) round.seen.lateCommits.push({ order, saved: await late.submit() });

  successor?.release();
  caught.release();
  late.worker.thaw();
  return successor?.value.seq === late.seq;
};

/** The commit is saved, but its worker learns so only after its successor has recorded the refund as unknown. */
export const freezeBeforeCommitIsAnswered: Fault = async (round) => {
  const caught = await commitBeforeRefund(round);
  if (!caught) return false;
  const { value: commit, order, callId } = caught;
  commit.worker.freeze();
  round.struck();

  const saved = await commit.submit();
  if (saved) {
    const hasResult = (): boolean =>
      order.events.some((event) => event.type === "call.ended" && event.callId === callId);
    await waitFor(`a takeover of order ${order.number}`, hasResult, round.signal);
    round.seen.overtakenCalls.push({ order, callId });
  }
  caught.release();
  commit.worker.thaw();
  return saved;
};

/** Holds the last thing that a worker does before it sends an order's first refund: the commit of `call.started`. */
export async function commitBeforeRefund(
  round: Round,
): Promise<(Caught<WorkerCommit> & { order: Order; callId: string }) | null> {
  const { orders, stack } = round;
  const caught = await round.ambush(
    stack.commits,
    (commit) => refundStartedBy(commit) !== null && runsItsCourse(orders.ofThread(commit.threadId)),
  );
  const callId = caught && refundStartedBy(caught.value);
  return caught && callId ? { ...caught, callId, order: orders.ofThread(caught.value.threadId) } : null;
}

/** In the script, the first refund is the only outside action that follows a write. */
function refundStartedBy({ events }: WorkerCommit): string | null {
  const last = events.at(-1);
  const followsWrite = events.some(({ type }) => type === "files.changed");
  return followsWrite && last?.type === "call.started" && last.outside ? last.callId : null;
}
