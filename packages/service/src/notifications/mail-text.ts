import { createHash } from "node:crypto";
import type { Message, NoticeEvent, Topic } from "./notice";
import { topicOf } from "./topics";

export interface Mail {
  /** The same for every attempt with the same notices, so that a mailbox can drop a repeat. */
  id: string;
  to: string;
  subject: string;
  text: string;
}

const wordings: Record<NoticeEvent, { subject: string; opening: string }> = {
  "approval.requested": {
    subject: "Approval needed",
    opening: "An agent is waiting for a decision that you can make.",
  },
  "approval.reminded": {
    subject: "Still waiting",
    opening: "An agent is still waiting for a decision that you can make.",
  },
  "approval.approved": { subject: "Approved", opening: "What your agent asked to do was approved." },
  "approval.denied": { subject: "Denied", opening: "What your agent asked to do was denied, and was not done." },
  "approval.expired": {
    subject: "Expired",
    opening: "Nobody decided in time, so what your agent asked to do was not done.",
  },
  "approval.withdrawn": { subject: "Withdrawn", opening: "Your agent no longer needs a decision." },
  "budget.nearly_spent": {
    subject: "Budget nearly spent",
    opening: "A budget is nearly spent. Once it is used up, the runs that it covers pause until there is room.",
  },
  "budget.used_up": {
    subject: "Budget used up",
    opening: "A budget has paused a run. Nothing is lost: the run goes on by itself when there is room.",
  },
  "appeal.made": { subject: "More asked for", opening: "Someone asks for more budget. You can top it up or decline." },
  "appeal.granted": {
    subject: "Topped up",
    opening: "An admin has topped up your budget. Paused runs that now fit go on by themselves.",
  },
  "appeal.declined": { subject: "Top-up declined", opening: "You asked for more budget, and an admin has declined." },
  "schedule.done": { subject: "Answer ready", opening: "A scheduled run has ended, and its answer is in its thread." },
  "schedule.paused": {
    subject: "Schedule paused",
    opening: "A scheduled run has reached a limit or a budget. Until it ends, its schedule starts no other.",
  },
  "schedule.failed": { subject: "Schedule failed", opening: "A scheduled run has failed, or could not start." },
  test: { subject: "Test", opening: "Mail from Roundtrip reaches you. An admin sent this from Admin > Notifications." },
};

export function writeMail(message: Message, publicUrl: string): Mail {
  const [{ event, recipient }] = message;
  const { subject, opening } = wordings[event];
  const topics = message.flatMap((delivery) => topicOf(delivery) ?? []);
  const [first] = topics;
  const about = topics.length > 1 ? `${topics.length} ${first?.plural}` : first?.name;
  const details = topics.map((topic) => describe(topic, publicUrl));
  const footer = `-- \nRoundtrip at ${publicUrl}\nReplies are not read, and decide nothing.`;
  return {
    id: idOf(message),
    to: recipient ?? "",
    subject: `[Roundtrip] ${subject}${about ? `: ${oneLine(about)}` : ""}`,
    text: `${[opening, ...details, footer].join("\n\n")}\n`,
  };
}

/** A retry can take along notices that came later, and must then not pass for a repeat. */
function idOf(message: Message): string {
  if (message.length === 1) return message[0].id;
  const ids = message.map(({ id }) => id).sort();
  return createHash("sha256").update(ids.join()).digest("hex").slice(0, 32);
}

function describe({ lines, path }: Topic, publicUrl: string): string {
  return [...lines, publicUrl + path].flatMap((line) => (line ? oneLine(line) : [])).join("\n");
}

/** So that no name can start a line of its own, or turn the text around it backwards. */
function oneLine(text: string): string {
  return text.replace(/[\p{Cc}\p{Zl}\p{Zp}\p{Bidi_Control}]/gu, " ");
}
