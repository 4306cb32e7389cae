import { z } from "zod";
import { asSet, GroupName, list } from "../config/fields";
import { operation } from "../platform/operation";
import { allRules, type StoredRule } from "../rules/lookup";
import { administer } from "./administer";
import { enforceAccess } from "./enforce";
import { userByEmail } from "./lookup";
import { Email } from "./schema";
import { storeUser } from "./store";

interface Group {
  name: string;
  members: { email: string; active: boolean }[];
  rules: (Pick<StoredRule, "name" | "tool" | "effect"> & { as: "subject" | "exception" | "approver" })[];
  agents: string[];
  sharedThreads: number;
}

/** Every group that anything names, so that a rule about a group with nobody in it shows up too. */
export const listGroups = operation({
  access: "admin",
  input: z.void(),
  async run({ service: { db } }): Promise<Group[]> {
    const [users, rules, agents, shares] = await Promise.all([
      db.user.findMany({ select: { email: true, groups: true, deactivatedAt: true }, orderBy: { email: "asc" } }),
      allRules(db),
      db.agent.findMany({
        where: { removedAt: null },
        select: { name: true, groups: true },
        orderBy: { nameKey: "asc" },
      }),
      db.share.groupBy({ by: "group", _count: true }),
    ]);
    const groups = new Map<string, Group>();
    function group(name: string): Group {
      const found = groups.get(name) ?? { name, members: [], rules: [], agents: [], sharedThreads: 0 };
      groups.set(name, found);
      return found;
    }

    for (const { email, groups, deactivatedAt } of users) {
      for (const name of groups) group(name).members.push({ email, active: !deactivatedAt });
    }
    for (const { name, tool, effect, groups, except, approvers } of rules) {
      for (const named of asSet(groups)) group(named).rules.push({ name, tool, effect, as: "subject" });
      for (const named of asSet(except.groups)) group(named).rules.push({ name, tool, effect, as: "exception" });
      for (const named of asSet(approvers)) group(named).rules.push({ name, tool, effect, as: "approver" });
    }
    for (const agent of agents) for (const name of agent.groups) group(name).agents.push(agent.name);
    for (const share of shares) if (share.group) group(share.group).sharedThreads = share._count;
    return [...groups.values()].sort((a, b) => a.name.localeCompare(b.name, "en"));
  },
});

/** Takes the difference and not the whole list, so that two admins' changes add up. All or nothing. */
export const changeGroup = operation({
  access: "admin",
  input: z.strictObject({ name: GroupName, add: list(Email), remove: list(Email) }),
  output: z.object({ name: z.string() }),
  async run({ service, person }, { name, add, remove }) {
    await administer({ service, person }, async (tx) => {
      for (const email of asSet([...add, ...remove])) {
        const { role, groups } = await userByEmail(tx, email);
        const changed = remove.includes(email) ? groups.filter((other) => other !== name) : [...groups, name];
        await storeUser(tx, person, { email, role, groups: changed });
      }
    });
    await enforceAccess(service);
    return { name };
  },
});
