import { setImmediate as giveWay } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import { type ListedTool, type ServerListing, toolProblem } from "@roundtrip/tools";
import { audit } from "../../audit/record";
import type { Prisma } from "../../platform/generated/client";
import type { Db } from "../../platform/service";
import { byName } from "../lookup";
import { type Known, knownOf, type VettedTool } from "./lookup";

type Lists = Pick<Known, "accepted" | "pending" | "missing">;

/**
 * The first listing is accepted. From then on, whatever differs waits for review. A `partial` listing was made with one
 * person's credentials, and says nothing of the tools that it lacks.
 */
export async function recordListing(
  db: Db,
  name: string,
  listing: ServerListing,
  { isPartial = false } = {},
): Promise<void> {
  const known = await readKnown(db, name);
  const vetted = await vet(listing.tools, known);
  const lists = known.server ? compare(known, vetted, isPartial) : { accepted: vetted, pending: [], missing: [] };
  const isNews = !known.server || !isDeepStrictEqual([lists.pending, lists.missing], [known.pending, known.missing]);
  const checked = { server: listing.server, problem: null, checkedAt: new Date() };
  // Losing the race is fine: the winner has seen the same server.
  if (!(await writeLists(db, name, known, isNews ? lists : null, checked)) || !isNews) return;
  const { pending, missing, accepted } = lists;
  const after = known.server ? { waiting: namesOf(pending), missing } : { accepted: namesOf(accepted) };
  await audit(db, "system", { action: "connector.listed", subject: name, after });
}

export async function recordProblem(db: Db, name: string, problem: string): Promise<void> {
  await writeLists(db, name, await readKnown(db, name), null, { problem, checkedAt: new Date() });
}

/** False if the lists have changed since `known` was read. */
export function acceptTools(db: Db, name: string, known: Known, names: readonly string[]): Promise<boolean> {
  const taken = known.pending.filter(({ listed }) => names.includes(listed.name));
  const accepted = inOrder([...without(known.accepted, taken), ...taken]);
  return writeLists(db, name, known, { accepted, pending: without(known.pending, taken), missing: known.missing });
}

async function readKnown(db: Db, connectorName: string): Promise<Known> {
  return knownOf(await db.listing.findUnique({ where: { connectorName } }));
}

async function writeLists(
  db: Db,
  connectorName: string,
  { version, checkedAt }: Known,
  lists: Lists | null,
  more: Prisma.ListingUpdateManyMutationInput = {},
): Promise<boolean> {
  if (!checkedAt) {
    await db.$executeRaw`
      INSERT INTO listings (connector_name, accepted, pending, missing, checked_at)
      SELECT name, '[]', '[]', '{}', now() FROM connectors WHERE name = ${connectorName} ON CONFLICT DO NOTHING`;
  }
  const changed = lists && { ...(lists as Prisma.ListingUpdateManyMutationInput), version: version + 1 };
  const { count } = await db.listing.updateMany({ where: { connectorName, version }, data: { ...changed, ...more } });
  return count === 1;
}

/** Compiling a schema takes milliseconds, so only what is new is vetted, with a pause after each. */
async function vet(tools: readonly ListedTool[], { accepted, pending }: Known): Promise<VettedTool[]> {
  const earlier = [...accepted, ...pending];
  const vetted: VettedTool[] = [];
  for (const listed of tools) {
    const same = earlier.find((tool) => tool.listed.name === listed.name && isDeepStrictEqual(tool.listed, listed));
    const problem = same ? undefined : toolProblem(listed);
    vetted.push(same ?? { listed, ...(problem && { problem }) });
    if (!same) await giveWay();
  }
  return vetted;
}

function compare({ accepted, pending, missing }: Known, now: VettedTool[], isPartial: boolean): Lists {
  const changed = now.filter((tool) => !accepted.includes(tool));
  const absent = namesOf(without(accepted, now));
  return isPartial
    ? {
        accepted,
        pending: inOrder([...without(pending, now), ...changed]),
        missing: absent.filter((name) => missing.includes(name)),
      }
    : { accepted, pending: changed, missing: absent };
}

function without(tools: readonly VettedTool[], others: readonly VettedTool[]): VettedTool[] {
  const names = new Set(namesOf(others));
  return tools.filter(({ listed }) => !names.has(listed.name));
}

function inOrder(tools: VettedTool[]): VettedTool[] {
  return tools.sort((a, b) => byName(a.listed, b.listed));
}

function namesOf(tools: readonly VettedTool[]): string[] {
  return tools.map(({ listed }) => listed.name);
}
