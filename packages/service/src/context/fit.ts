import { harnessLimits } from "@roundtrip/harness";
import type { AgentDefinition } from "../agents/lookup";
import { figure } from "../config/fields";
import { asOneText, standingInstructions } from "../instructions/standing";
import { limits } from "../limits";
import { ServiceError } from "../platform/errors";
import type { Caller } from "../platform/operation";
import type { Db } from "../platform/service";
import { findModel } from "../providers/models";
import type { VisibleThread } from "../threads/lookup";

export function tokensIn(text: string): number {
  return Math.ceil(Buffer.byteLength(text) / harnessLimits.charsPerTokenTypical);
}

/** Infinite for a model that is no longer connected: its run fails, and says that. */
export async function windowOf(db: Db, { model }: Pick<AgentDefinition, "model">): Promise<number> {
  return (await findModel(db, model))?.contextTokens ?? Infinity;
}

/** No compaction could make room for such a message, so it is turned away before anything is spent on it. */
export async function requireFit(
  { service, person }: Caller,
  thread: VisibleThread,
  definition: AgentDefinition,
  message: string,
): Promise<void> {
  const { db } = service;
  const tokens = tokensIn(message);
  if (tokens < limits.smallMessageTokens) return;
  const user = await db.user.findUniqueOrThrow({ where: { id: person.id } });
  const instructions = tokensIn(asOneText(await standingInstructions(service, thread, user, definition)));
  const room = Math.max(0, Math.floor(((await windowOf(db, definition)) - instructions) * limits.messageWindowShare));
  if (tokens <= room) return;
  throw new ServiceError(
    "too_large",
    `The message comes to about ${figure(tokens)} tokens, and the window of ${definition.model} has room for ` +
      `${figure(room)}. Attach it as a file instead, which the agent can read in parts.`,
  );
}
