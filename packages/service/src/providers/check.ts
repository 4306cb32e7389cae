import { abilities, checkModel as check } from "@roundtrip/harness";
import { z } from "zod";
import { audit } from "../audit/record";
import { limits } from "../limits";
import { ServiceError } from "../platform/errors";
import { operation } from "../platform/operation";
import { pack, storable, unpack } from "../platform/packing";
import type { Db } from "../platform/service";
import { isId } from "../threads/lookup";
import { splitModelRef } from "./models";
import { openModel } from "./open-model";
import { ModelRef } from "./schema";
import { requireProvider } from "./store";

const Report = z.object({
  abilities: z.partialRecord(z.enum(abilities), z.boolean()),
  problem: z.string().nullable(),
  requests: z.int(),
  costMicroUsd: z.int().nullable(),
});

export type Check = z.output<typeof Report> & { id: string; at: string };

/** By `provider/id`. */
export async function latestChecks(db: Db): Promise<Map<string, Check>> {
  const rows = await db.modelCheck.findMany({ omit: { bodies: true }, orderBy: { id: "asc" } });
  return new Map(
    rows.flatMap(({ id, providerName, model, report, createdAt }) =>
      report ? [[`${providerName}/${model}`, { id, at: createdAt.toISOString(), ...Report.parse(report) }]] : [],
    ),
  );
}

/** It belongs to no run and no budget, so its requests are kept here, and its cost goes in the audit log. */
export const checkModel = operation({
  access: "admin",
  input: z.object({ model: ModelRef }),
  async run({ service, person }, { model: ref }): Promise<Check> {
    const { db } = service;
    const { name: providerName } = await requireProvider(db, splitModelRef(ref).provider);
    const model = await openModel(service, ref);
    const of = { providerName, model: model.id };
    const { id, createdAt } = await db.modelCheck.create({ data: of });

    async function save(body: readonly string[]): Promise<void> {
      const bodies = { push: new Uint8Array(pack(body.join(""))) };
      const { count } = await db.modelCheck.updateMany({ where: { id }, data: { bodies } });
      if (count === 0) throw new ServiceError("conflict", "The model was removed, or checked again, meanwhile.");
    }
    const found = await check(model, save, AbortSignal.timeout(limits.modelCheckMs));
    const report = { ...found, problem: found.problem && storable(found.problem) };
    await db.$transaction(async (tx) => {
      await tx.modelCheck.updateMany({ where: { id }, data: { report } });
      await tx.modelCheck.deleteMany({ where: { ...of, id: { lt: id } } });
      await audit(tx, person, { action: "model.checked", subject: ref, after: report });
    });
    return { id, at: createdAt.toISOString(), ...report };
  },
});

export const getCheckBody = operation({
  access: "admin",
  input: z.object({ checkId: z.string(), n: z.int().describe("The request's number in the check, from 1.") }),
  async run({ service: { db } }, { checkId: id, n }): Promise<Uint8Array> {
    const body = isId(id) && (await db.modelCheck.findUnique({ where: { id } }))?.bodies[n - 1];
    if (!body) throw new ServiceError("not_found", "There is no such request. Only a model's latest check is kept.");
    return unpack(body);
  },
});
