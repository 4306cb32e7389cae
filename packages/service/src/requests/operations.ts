import { z } from "zod";
import { ServiceError } from "../platform/errors";
import { operation } from "../platform/operation";
import { unpack } from "../platform/packing";
import { auditDisclosure } from "../threads/lookup";
import { loadBody } from "./bodies";
import { RequestRef, visibleRequest } from "./lookup";

export const getRequest = operation({
  access: "member",
  input: RequestRef,
  output: z.object({ sha256: z.string(), bytes: z.int(), hasReply: z.boolean() }),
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
