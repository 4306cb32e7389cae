import { z } from "zod";
import { limits } from "../limits";
import { ServiceError } from "../platform/errors";
import type { Provider } from "../platform/generated/client";
import type { Service } from "../platform/service";
import { requireKey } from "../providers/keys";

export const ProviderHealth = z.object({
  name: z.string(),
  problem: z.string().nullable().describe("Why no request can be sent to it."),
  isResting: z.boolean().describe("It has answered 429, and requests wait."),
  requests: z.int().describe("Those that were charged in the last hour."),
  failedRuns: z.int().describe("Those of the last hour that ended on an error of the provider's."),
  lastFailedRunId: z.string().nullable(),
});
type ProviderHealth = z.output<typeof ProviderHealth>;

export async function providersHealth({ db, settings, now }: Service): Promise<ProviderHealth[]> {
  const since = new Date(now() - limits.healthWindowMs);
  const [providers, charged, failed] = await Promise.all([
    db.provider.findMany({ orderBy: { name: "asc" } }),
    db.$queryRaw<{ provider: string; count: number }[]>`
      SELECT split_part(model, '/', 1) AS provider, count(*)::int FROM charges WHERE at >= ${since} GROUP BY 1`,
    db.$queryRaw<{ provider: string; count: number; latest: string }[]>`
      SELECT split_part(model, '/', 1) AS provider, count(DISTINCT id)::int,
             (array_agg(id::text ORDER BY created_at DESC))[1] AS latest
      FROM runs JOIN run_digests ON run_id = id, unnest(models) AS model
      WHERE created_at >= ${since} AND status = 'failed' AND reason = 'provider' AND NOT is_inherited GROUP BY 1`,
  ]);
  return providers.map((stored) => {
    const { name, restUntil } = stored;
    const failures = failed.find(({ provider }) => provider === name);
    return {
      ...{
        name,
        problem: keyProblem(settings.secret, stored),
        isResting: restUntil !== null && restUntil > new Date(),
      },
      requests: charged.find(({ provider }) => provider === name)?.count ?? 0,
      ...{ failedRuns: failures?.count ?? 0, lastFailedRunId: failures?.latest ?? null },
    };
  });
}

function keyProblem(secret: string, provider: Provider): string | null {
  try {
    requireKey(secret, provider);
    return null;
  } catch (error) {
    if (error instanceof ServiceError) return error.message;
    throw error;
  }
}
