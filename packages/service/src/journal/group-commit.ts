import { limits } from "../limits";
import { batched } from "../platform/batching";
import { isOutage } from "../platform/outage";
import type { Service } from "../platform/service";
import { type Commit, type CommitRow, commitStatement } from "./commit";

type Pools = Pick<Service, "pool" | "stepPool">;

/** Whether the fence held. Commits of many runs share a statement, and so one wait for the disk. */
export async function sendCommit(pools: Pools, commit: Commit): Promise<boolean> {
  return isLight(commit) ? together(pools, commit) : ((await attempt(pools, [commit]))[0] ?? false);
}

/** Contents and approvals have other writers, on whose locks a whole group would founder. */
function isLight({ rows }: Commit): boolean {
  const payloads = [...rows.new_events, ...rows.new_pieces, ...rows.replies].flatMap(Object.values);
  const bytes = payloads.reduce((sum, value) => sum + (value instanceof Uint8Array ? value.length : 0), 0);
  return rows.contents.length + rows.stopped_calls.length === 0 && bytes <= limits.batchedCommitBytesMax;
}

const together = batched(attempt);

/** One that meets a lock or an error goes again by itself, on a connection that no step of another run needs. */
async function attempt({ pool, stepPool }: Pools, commits: Commit[]): Promise<(boolean | Promise<boolean>)[]> {
  const { rows } = await stepPool.query<CommitRow>(commitStatement(commits)).catch((error: unknown) => {
    if (isOutage(error)) throw error;
    return { rows: [] };
  });
  const outcomes = new Map(rows.map(({ commit, saved }) => [commit, saved]));
  const patiently = async (commit: Commit): Promise<boolean> =>
    (await pool.query<CommitRow>(commitStatement(commit))).rows[0]?.saved ?? false;
  return commits.map((commit, index) => outcomes.get(index) ?? patiently(commit));
}
