import { z } from "zod";
import { ServiceError } from "../platform/errors";
import type { Request } from "../platform/generated/client";
import type { Caller } from "../platform/operation";
import { RunRef, visibleRun } from "../runs/lookup";
import type { VisibleThread } from "../threads/lookup";

export const RequestRef = RunRef.extend({ n: z.number().int().describe("The request's number in its run, from 1.") });

export async function visibleRequest(
  caller: Caller,
  { runId, n }: z.infer<typeof RequestRef>,
): Promise<Request & { thread: VisibleThread }> {
  const { thread, requestCount } = await visibleRun(caller, runId, "read");
  if (n < 1 || n > requestCount) {
    throw new ServiceError("not_found", `The run has no request ${n}. It has made ${requestCount}, counted from 1.`);
  }
  return { ...(await caller.service.db.request.findUniqueOrThrow({ where: { runId_n: { runId, n } } })), thread };
}
