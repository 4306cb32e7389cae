import { amountInWords } from "@roundtrip/harness";
import type { Db } from "../platform/service";
import { type BudgetFacts, momentInWords, type NoticeEvent, type Topic } from "./notice";
import { queueNotice } from "./outbox";

export function budgetTopic(event: NoticeEvent, facts: BudgetFacts): Topic {
  const { budget, account, user, window, unit, limit, spent, endsAt, appeal } = facts;
  const isOpenAppeal = event === "appeal.made";
  const isForAdmins = appeal ? isOpenAppeal : user === null;
  return {
    name: budget,
    plural: appeal ? "appeals" : "budgets",
    path: isForAdmins ? "/admin/budgets" : "/usage",
    facts,
    lines: [
      `Budget: ${budget}`,
      `For: ${user ?? `${account.replace("group:", "everyone in ")} together`}`,
      `Spent: ${amountInWords(spent, unit)} of ${amountInWords(limit, unit)}`,
      window === "5h" ? "Frees up: 5 hours after each request" : `Resets: ${momentInWords(endsAt)}`,
      appeal && (isOpenAppeal ? `Asked by: ${appeal.requester}` : `Decided by: ${appeal.decider}`),
      typeof appeal?.amount === "number" && `Top-up: ${amountInWords(appeal.amount, unit)}`,
      appeal?.note ? `Note: ${appeal.note}` : null,
    ],
    audience: isForAdmins ? adminsBut(appeal?.requester) : personConcerned(facts),
    droppedOut: `The recipient was deactivated${isForAdmins ? ", or is no longer an admin" : ""}.`,
    async whyStale(db) {
      const isOver =
        appeal && isOpenAppeal && (await db.appeal.count({ where: { id: appeal.id, status: "open" } })) === 0;
      return isOver ? "The appeal no longer needed an answer." : null;
    },
  };
}

// People need not be told what they have just done themselves.

function adminsBut(requester: string | undefined): Topic["audience"] {
  return { deactivatedAt: null, role: "admin", email: { not: requester } };
}

function personConcerned({ user, appeal }: BudgetFacts): Topic["audience"] {
  const email = appeal?.requester ?? user;
  return email === null || email === appeal?.decider ? null : { deactivatedAt: null, email };
}

export function announceBudget(tx: Db, event: NoticeEvent, budget: BudgetFacts): Promise<void> {
  return queueNotice(tx, event, { budget }, budgetTopic(event, budget));
}
