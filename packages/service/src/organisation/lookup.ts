import { shared } from "../platform/batching";
import type { Db } from "../platform/service";

export interface Organisation {
  timeZone: string;
  /** 1 is Monday and 7 is Sunday. */
  workingDays: number[];
}

export const defaultOrganisation: Organisation = { timeZone: "UTC", workingDays: [1, 2, 3, 4, 5] };

export async function currentOrganisation(db: Db): Promise<Organisation> {
  return (await db.organisation.findFirst({ select: { timeZone: true, workingDays: true } })) ?? defaultOrganisation;
}

export const organisationInstructions = shared(
  async (db: Db) => (await db.organisation.findFirst({ select: { instructions: true } }))?.instructions ?? "",
);
