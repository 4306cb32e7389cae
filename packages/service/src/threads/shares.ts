import { isDeepStrictEqual } from "node:util";
import { z } from "zod";
import { mayUse } from "../agents/lookup";
import { audit } from "../audit/record";
import { GroupName, Groups, list } from "../config/fields";
import { postTo } from "../journal/post";
import { limits } from "../limits";
import { Email } from "../people/schema";
import { announceAccessChange } from "../platform/access-changes";
import { ServiceError } from "../platform/errors";
import { ShareLevel } from "../platform/generated/enums";
import { type Caller, operation } from "../platform/operation";
import type { Db } from "../platform/service";
import { advance } from "../runs/advance";
import { stopRunsOfOutsiders } from "../runs/outsiders";
import { subjectOf, ThreadRef, type VisibleThread, visibleThread } from "./lookup";

const Level = z.enum(ShareLevel, "The level must be watch or join.");

export const Shares = z.array(z.object({ kind: z.enum(["person", "group"]), name: z.string(), level: Level }));
type Shares = z.infer<typeof Shares>;

/** People, then groups, each by name. */
export async function sharesOf(db: Db, threadId: string): Promise<Shares> {
  const rows = await db.share.findMany({
    where: { threadId },
    orderBy: [{ person: { email: "asc" } }, { group: "asc" }],
    select: { level: true, group: true, person: { select: { email: true } } },
  });
  return rows.map(({ level, group, person }) =>
    person ? { kind: "person", name: person.email, level } : { kind: "group", name: String(group), level },
  );
}

/** Adds shares, or changes the level of those that exist. The others stay. */
export const shareThread = operation({
  access: "member",
  input: ThreadRef.extend({ people: list(Email), groups: Groups, level: Level }),
  output: z.object({ shares: Shares }),
  async run(caller, { threadId, people, groups, level }) {
    const thread = await visibleThread(caller, threadId, "own");
    if (people.length + groups.length === 0) throw invalid("Name at least one person or group to share with.");
    const personIds = await guestsOf(caller.service.db, thread, people, level);
    await requireGroups(caller.service.db, groups);

    const named = [...personIds.map((personId) => ({ personId })), ...groups.map((group) => ({ group }))];
    return changeShares(caller, thread, async (tx) => {
      await tx.share.deleteMany({ where: { threadId, OR: named } });
      await tx.share.createMany({ data: named.map((who) => ({ threadId, level, ...who })), skipDuplicates: true });
    });
  },
});

export const unshareThread = operation({
  access: "member",
  input: ThreadRef.extend({ person: Email.optional(), group: GroupName.optional() }),
  output: z.object({ shares: Shares }),
  async run(caller, { threadId, person, group }) {
    // Otherwise nobody could take back the shares of an owner who has been deactivated.
    const thread = await visibleThread(caller, threadId, caller.person.role === "admin" ? "read" : "own");
    const named = [...(person ? [{ person: { email: person } }] : []), ...(group ? [{ group }] : [])];
    if (named.length === 0) throw invalid("Name the person or the group whose share to remove.");
    return changeShares(caller, thread, async (tx) => {
      // A misspelt name must not pass for access taken away.
      for (const who of named) {
        const { count } = await tx.share.deleteMany({ where: { threadId, ...who } });
        const name = "group" in who ? `the group ${who.group}` : who.person.email;
        if (count === 0) throw new ServiceError("not_found", `The thread has no share with ${name}.`);
      }
    });
  },
});

async function changeShares(
  { service, person }: Caller,
  thread: VisibleThread,
  change: (tx: Db) => Promise<void>,
): Promise<{ shares: Shares }> {
  const { shares, stopped } = await postTo(service, thread.id, async (tx, post) => {
    const before = await sharesOf(tx, thread.id);
    await change(tx);
    const shares = await sharesOf(tx, thread.id);
    if (shares.length > limits.sharesMax) {
      throw invalid(`A thread can be shared with at most ${limits.sharesMax} people and groups. Use a group.`);
    }
    if (!isDeepStrictEqual(before, shares)) {
      const action = shares.length < before.length ? "thread.unshared" : "thread.shared";
      await audit(tx, person, { action, subject: subjectOf(thread), before: byName(before), after: byName(shares) });
    }
    return { shares, stopped: await stopRunsOfOutsiders(tx, post, thread.id) };
  });
  await announceAccessChange(service);
  if (stopped > 0) await advance(service, thread.id);
  return { shares };
}

function byName(shares: Shares): object {
  return Object.fromEntries(shares.map(({ kind, name, level }) => [`${kind} ${name}`, level]));
}

async function guestsOf(db: Db, thread: VisibleThread, emails: string[], level: ShareLevel): Promise<string[]> {
  const users = await db.user.findMany({ where: { email: { in: emails }, deactivatedAt: null } });
  return emails.map((email) => {
    const user = users.find((user) => user.email === email);
    if (!user) throw invalid(`Nobody here has the address ${email}. Check it, or ask an admin to invite them.`);
    if (user.id === thread.ownerId) throw invalid(`${email} owns this thread, and needs no share.`);
    if (level === "join" && !mayUse(user, thread.agent)) {
      throw invalid(
        `${email} cannot join, because the agent ${thread.agent.name} is not open to them. They can watch.`,
      );
    }
    return user.id;
  });
}

/** A misspelt group would lie in wait for whoever is given that name later. */
async function requireGroups(db: Db, groups: string[]): Promise<void> {
  const members = await db.user.findMany({ where: { groups: { hasSome: groups } }, select: { groups: true } });
  const known = new Set(members.flatMap((member) => member.groups));
  const unknown = groups.find((group) => !known.has(group));
  if (unknown) throw invalid(`Nobody is in a group named ${unknown}. Check the name.`);
}

function invalid(message: string): ServiceError {
  return new ServiceError("invalid_input", message);
}
