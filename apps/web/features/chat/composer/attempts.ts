import { readDraft, writeDraft } from "./drafts";

/** A message that may have arrived although no answer did. Sent again as it is, it is delivered once. */
export interface Attempt {
  threadId: string;
  text: string;
  idempotencyKey: string;
}

// Kept like a draft: the text outlasts a reload, so what makes it safe to send again must too.
const keyOf = (destination: string) => `attempt.${destination}`;

export function earlierAttempt(destination: string, text: string): Attempt | null {
  const attempt: Attempt | null = JSON.parse(readDraft(keyOf(destination)) || "null");
  return attempt?.text === text ? attempt : null;
}

export function startAttempt(destination: string, threadId: string, text: string): Attempt {
  // `crypto.randomUUID` is missing on plain HTTP, where a team's own server may well run.
  const attempt = { threadId, text, idempotencyKey: crypto.getRandomValues(new Uint32Array(4)).join("-") };
  writeDraft(keyOf(destination), JSON.stringify(attempt));
  return attempt;
}

export function forgetAttempt(destination: string): void {
  writeDraft(keyOf(destination), "");
}
