import { z } from "zod";
import { mayUse } from "../agents/lookup";
import { noSuchThread } from "../journal/post";
import { ServiceError } from "../platform/errors";
import type { Agent, Thread } from "../platform/generated/client";
import type { Caller, Person } from "../platform/operation";

export const ThreadRef = z.object({ threadId: z.string() });

export function isId(text: string): boolean {
  return z.guid().safeParse(text).success;
}

/** Which threads a person may see, as a filter. Every read of a thread, or of anything in one, goes through it. */
export function visibleTo(person: Person): { ownerId: string } {
  return { ownerId: person.id };
}

/** Someone else's thread looks exactly like one that does not exist. */
export async function visibleThread({ service, person }: Caller, id: string): Promise<Thread & { agent: Agent }> {
  const thread =
    isId(id) && (await service.db.thread.findFirst({ where: { id, ...visibleTo(person) }, include: { agent: true } }));
  if (!thread) throw noSuchThread();
  return thread;
}

export function requireUsableAgent(person: Person, agent: Agent): void {
  if (mayUse(person, agent)) return;
  const why = agent.removedAt ? "has been removed" : "is no longer open to you";
  throw new ServiceError("forbidden", `The agent ${agent.name} ${why}. Start a thread with another agent.`);
}
