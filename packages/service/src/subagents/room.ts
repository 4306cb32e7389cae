import { atLeast, harnessLimits, type Parentage } from "@roundtrip/harness";
import type { Task } from "@roundtrip/tools";
import type { AgentDefinition } from "../agents/lookup";
import { limits } from "../limits";
import { ServiceError } from "../platform/errors";
import type { Run } from "../platform/generated/client";
import type { Db } from "../platform/service";
import { findModel } from "../providers/models";

export interface Delegation {
  run: Pick<Run, "id" | "threadId" | "personId">;
  definition: AgentDefinition;
  parentage: Parentage;
}

/** The errors are for the model. A subagent whose share cannot pay for one request would pause the run for good. */
export async function requireRoomFor(
  tx: Db,
  { run, definition, parentage }: Delegation,
  tasks: readonly Task[],
): Promise<void> {
  const unstarted = limits.subagentsPerRunMax - (await tx.run.count({ where: { parentRunId: run.id } }));
  if (tasks.length > unstarted)
    throw tooMany(`A run can start ${limits.subagentsPerRunMax} subagents in all`, unstarted);

  const { usd = Infinity, tokens = Infinity } = definition.limits;
  const model = await findModel(tx, definition.cheaperModel ?? definition.model);
  if (!model) return;
  const told = [
    ...parentage.pins(),
    tasks.reduce((longest, { prompt }) => (prompt.length > longest.length ? prompt : longest), ""),
  ];
  const inputTokens = parentage.setupBytes + Buffer.byteLength(told.join("")) + harnessLimits.hiddenPromptTokens;
  const need = { inputTokens, maxTokens: model.maxOutputTokens, price: model.price };
  const { used } = parentage;
  const affordable = Math.min(
    (usd * 1e6 - used.microUsd) / (atLeast(need, "usd") || 1),
    (tokens - used.tokens) / (atLeast(need, "tokens") || 1),
  );
  if (tasks.length > affordable)
    throw tooMany("Subagents share what is left of this run's limit", Math.floor(affordable));
}

function tooMany(why: string, room: number): ServiceError {
  const advice =
    room > 0
      ? `there is room for ${room} now. Give fewer tasks, or do the work yourself.`
      : "there is room for none now. Do the work yourself.";
  return new ServiceError("too_large", `None was started. ${why}, and ${advice}`);
}
