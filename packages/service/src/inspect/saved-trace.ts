import { type Trace, traceVersion } from "@roundtrip/harness/inspect";
import { limits } from "../limits";
import { packJson, unpackJson } from "../platform/packing";
import type { Db } from "../platform/service";

/** What saves reading a long run's events again. Null for a short run, which is quick to read. */
export function packTrace(trace: Trace): Buffer | null {
  return trace.requests.length < limits.savedTraceRequestsMin ? null : packJson({ v: traceVersion, trace });
}

/** As far as the run was last indexed. One that other code wrote is passed over, since the journal has it all. */
export async function savedTrace(db: Db, runId: string): Promise<Trace | null> {
  const digest = await db.runDigest.findUnique({ where: { runId }, select: { trace: true } });
  const saved = digest?.trace && (unpackJson(digest.trace) as { v: number; trace: Trace });
  return saved?.v === traceVersion ? saved.trace : null;
}
