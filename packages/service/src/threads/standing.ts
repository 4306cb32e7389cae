import { z } from "zod";
import { mayUse } from "../agents/lookup";
import type { Agent, Prisma, ShareLevel } from "../platform/generated/client";
import type { Person } from "../platform/operation";

/** What a person may do in a thread. Each level includes those before it. */
export const Level = z.enum(["read", "join", "own"]);
export type Level = z.infer<typeof Level>;

/** `by` says what lets them in. A share counts before a role. */
export const Standing = z.object({ level: Level, by: z.enum(["ownership", "share", "role"]) });
export type Standing = z.infer<typeof Standing>;

export function readsEveryThread({ role }: Pick<Person, "role">): boolean {
  return role === "admin" || role === "reviewer";
}

export function sharesWith({ id, groups }: Pick<Person, "id" | "groups">): Prisma.ShareWhereInput {
  return { OR: [{ personId: id }, { group: { in: groups } }] };
}

/** `shares` are those that name the person or one of their groups. Null if the thread is hidden from them. */
export function standingOf(
  person: Person,
  { ownerId, agent, shares }: { ownerId: string; agent: Agent; shares: { level: ShareLevel }[] },
): Standing | null {
  if (ownerId === person.id) return { level: "own", by: "ownership" };
  if (shares.some(({ level }) => level === "join") && mayUse(person, agent)) return { level: "join", by: "share" };
  if (shares.length > 0) return { level: "read", by: "share" };
  return readsEveryThread(person) ? { level: "read", by: "role" } : null;
}

export function reaches({ level }: Standing, need: Level): boolean {
  return Level.options.indexOf(level) >= Level.options.indexOf(need);
}
