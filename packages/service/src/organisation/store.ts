import { isDeepStrictEqual } from "node:util";
import { type Actor, audit } from "../audit/record";
import type { Outcome } from "../config/transaction";
import type { Db, Service } from "../platform/service";
import { currentMask } from "../providers/mask";
import { currentOrganisation, type Organisation, organisationInstructions } from "./lookup";

export async function storeOrganisation(
  tx: Db,
  actor: Actor,
  entry: Organisation & { instructions?: string },
): Promise<Outcome> {
  const { timeZone, instructions } = entry;
  const stored = instructions !== undefined && { instructions: await organisationInstructions(tx) };
  const before = { ...(await currentOrganisation(tx)), ...stored };
  const after = {
    timeZone,
    workingDays: [...new Set(entry.workingDays)].sort((a, b) => a - b),
    ...(stored && { instructions }),
  };
  if (isDeepStrictEqual(before, after)) return "unchanged";
  await tx.organisation.upsert({ where: { id: 1 }, create: after, update: after });
  await audit(tx, actor, { action: "organisation.updated", subject: "organisation", before, after });
  return "updated";
}

export async function withMaskedInstructions<Entry extends { instructions?: string }>(
  service: Service,
  tx: Db,
  entry: Entry,
): Promise<Entry> {
  return entry.instructions
    ? { ...entry, instructions: (await currentMask(service, tx))(entry.instructions).text }
    : entry;
}
