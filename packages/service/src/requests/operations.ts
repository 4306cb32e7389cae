import { z } from "zod";
import { ServiceError } from "../platform/errors";
import type { Request } from "../platform/generated/client";
import { type Caller, operation } from "../platform/operation";
import { unpack } from "../platform/packing";
import { RunRef, visibleRun } from "../runs/lookup";
import { auditDisclosure, type VisibleThread } from "../threads/lookup";
import { loadBody } from "./bodies";

const RequestRef = RunRef.extend({ n: z.number().int().describe("The request's number in its run, from 1.") });

export const getRequest = operation({
  access: "member",
  input: RequestRef,
  async run(caller, ref) {
    const request = await visibleRequest(caller, ref);
    const body = await loadBody(caller.service.db, request.thread.id, request);
    return {
      sha256: Buffer.from(request.sha256).toString("hex"),
      bytes: body.length,
      hasReply: request.reply !== null,
    };
  },
});

export const getRequestBody = operation({
  access: "member",
  input: RequestRef,
  async run(caller, ref): Promise<Uint8Array> {
    const request = await visibleRequest(caller, ref);
    await auditDisclosure(caller, request.thread, "request.downloaded", { run: request.runId, n: ref.n, part: "body" });
    return loadBody(caller.service.db, request.thread.id, request);
  },
});

export const getRequestReply = operation({
  access: "member",
  input: RequestRef,
  async run(caller, ref): Promise<Uint8Array> {
    const { reply, thread, runId } = await visibleRequest(caller, ref);
    if (!reply) throw new ServiceError("not_found", "No reply to this request is on record.");
    await auditDisclosure(caller, thread, "request.downloaded", { run: runId, n: ref.n, part: "reply" });
    return unpack(reply);
  },
});

async function visibleRequest(
  caller: Caller,
  { runId, n }: z.infer<typeof RequestRef>,
): Promise<Request & { thread: VisibleThread }> {
  const { thread, requestCount } = await visibleRun(caller, runId, "read");
  if (n < 1 || n > requestCount) {
    throw new ServiceError("not_found", `The run has no request ${n}. It has made ${requestCount}, counted from 1.`);
  }
  return { ...(await caller.service.db.request.findUniqueOrThrow({ where: { runId_n: { runId, n } } })), thread };
}
