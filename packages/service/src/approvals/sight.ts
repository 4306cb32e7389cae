import { type Effect, FileRules, givesLeave, type Rule, rulesOn } from "@roundtrip/harness";
import { isInside } from "@roundtrip/tools";
import { mountPathOf } from "../folders/address";
import { everMounted, openTo } from "../folders/lookup";
import type { Service } from "../platform/service";
import { type Audience, allRules, policyOf } from "../rules/lookup";
import { mayRead } from "../rules/policy";

/** What a viewer may read of a workspace. */
export interface Sight {
  reads(path: string): boolean;
  /** By their rules alone, since the files that the folder once held may be gone. */
  readsAllIn(folder: string): boolean;
}

export async function sightOf(
  service: Service,
  person: Audience,
  { id, agent }: { id: string; agent: string },
): Promise<Sight> {
  const { db } = service;
  const [reads, rules, mounted, open] = await Promise.all([
    mayRead(service, person, agent),
    allRules(db),
    everMounted(db, id),
    db.folder.findMany({ where: openTo(person), select: { address: true } }),
  ]);
  const closed = mounted.filter((path) => !open.some((folder) => mountPathOf(folder) === path));
  const reachesClosed = (folder: string): boolean =>
    closed.some((path) => path === folder || isInside(path, folder) || isInside(folder, path));
  const policy = policyOf(person, rules, agent);
  const isSound = !policy.some(({ isUnreadable }) => isUnreadable);
  return { reads, readsAllIn: (folder) => isSound && !reachesClosed(folder) && readsAllIn(policy, folder) };
}

/** False wherever there is a doubt. Rules on `read_file` stand in where no file rule speaks. */
export function readsAllIn(policy: readonly Rule[], folder: string): boolean {
  const [onFiles, onReader] = [rulesOn(policy, "files:read"), rulesOn(policy, "read_file")];
  // For a folder, the engine counts an allow that could match something in it, and a deny that matches all of it.
  const matchesAs = (effect: Effect, rules: Rule[]): boolean =>
    new FileRules(rules.map((rule) => ({ ...rule, tool: "files:read", effect }))).matches({
      kind: "list",
      path: folder,
    }).length > 0;
  const mayDeny = (rules: Rule[]): boolean => matchesAs("allow", rules.filter(denies));
  const grantsAll = (rules: Rule[]): boolean => matchesAs("deny", rules.filter(givesLeave));
  return !mayDeny(onFiles) && (grantsAll(onFiles) || (grantsAll(onReader) && !mayDeny(onReader)));
}

function denies({ effect }: Rule): boolean {
  return effect === "deny";
}
