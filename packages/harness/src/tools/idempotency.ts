import { v5 as uuidFromName } from "uuid";

const namespace = "6f1d0c52-3b0e-4a57-9d3c-8a41e7b5c920";

/** Derived rather than stored, so that every worker arrives at the same key. Some APIs take only UUIDs. */
export function idempotencyKeyOf(runId: string, callId: string): string {
  return uuidFromName(`${runId}/${callId}`, namespace);
}
