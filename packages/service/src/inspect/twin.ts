import { z } from "zod";
import { operation } from "../platform/operation";
import { visibleTo } from "../review/filter";
import { RunRef, visibleRun } from "../runs/lookup";

const Twin = z.object({ id: z.string(), requestCount: z.int() });
type Twin = z.output<typeof Twin>;

/** The run that is most worth comparing with: one of the same question, from the same thread if it has one. */
export const findTwin = operation({
  access: "member",
  input: RunRef,
  output: Twin.nullable(),
  async run(caller, { runId }): Promise<Twin | null> {
    const { id, threadId } = await visibleRun(caller, runId, "read");
    const [twin] = await caller.service.db.$queryRaw<Twin[]>`
      SELECT id, request_count AS "requestCount" FROM runs run JOIN run_digests ON run_id = id
      WHERE prompt = (SELECT nullif(prompt, '') FROM run_digests WHERE run_id = ${id}::uuid)
        AND id <> ${id}::uuid AND status IN ('done', 'failed') AND ${visibleTo(caller.person)}
      ORDER BY thread_id = ${threadId}::uuid DESC, created_at DESC LIMIT 1`;
    return twin ?? null;
  },
});
