import { createHash } from "node:crypto";
import { type ApprovalFacts, isAsk, linkTo, type Message, type NoticeEvent } from "./notice";

export interface Mail {
  /** The same for every attempt with the same notices, so that a mailbox can drop a repeat. */
  id: string;
  to: string;
  subject: string;
  text: string;
}

const moment = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium", timeStyle: "short", timeZone: "UTC" });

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
  test: { subject: "Test", opening: "Mail from Roundtrip reaches you. An admin sent this from Admin > Notifications." },
};

export function writeMail(message: Message, publicUrl: string): Mail {
  const [{ event, recipient }] = message;
  const { subject, opening } = wordings[event];
  const approvals = message.flatMap(({ approval }) => approval ?? []);
  const about = approvals.length > 1 ? `${approvals.length} calls` : approvals[0]?.tool;
  const details = approvals.map((approval) => describe(approval, event, publicUrl));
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

function describe(approval: ApprovalFacts, event: NoticeEvent, publicUrl: string): string {
  const { tool, agent, requester, approvers, expiresAt, decider } = approval;
  const lines = [
    `Tool: ${tool}`,
    `Agent: ${agent}`,
    isAsk(event) && `For: ${requester}`,
    decider ? `Decided by: ${decider}` : approvers.length > 0 && `Approvers: ${approvers.join(", ")}`,
    isAsk(event) && `Expires: ${moment.format(new Date(expiresAt))} UTC`,
    linkTo(publicUrl, approval),
  ];
  return lines.flatMap((line) => (line ? oneLine(line) : [])).join("\n");
}

/** So that no name can start a line of its own, or turn the text around it backwards. */
function oneLine(text: string): string {
  return text.replace(/[\p{Cc}\p{Zl}\p{Zp}\p{Bidi_Control}]/gu, " ");
}
