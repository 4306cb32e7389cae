import type { Frame } from "@roundtrip/harness";
import { z } from "zod";
import { noSuchThread } from "../journal/post";
import { watch } from "../journal/watch";
import { ServiceError } from "../platform/errors";
import { guarded, type Stream } from "../platform/guarded";
import { type Caller, operation } from "../platform/operation";
import { findThread, ThreadRef, type VisibleThread, visibleThread } from "./lookup";

export const watchThread = operation({
  access: "member",
  input: ThreadRef.extend({ after: z.int32().nonnegative().default(0) }),
  async run(caller, { threadId, after }): Promise<Stream<Frame[]>> {
    const thread = await visibleThread(caller, threadId, "read");
    return guarded(
      caller,
      (now) => requireSameStanding(now, thread),
      (signal) => watch(caller.service, thread.id, after, signal),
    );
  },
});

/** A reader whose standing has changed connects again, so their page learns of it and the audit log of the new ground. */
async function requireSameStanding(
  { service: { db }, person }: Caller,
  { id, standing }: VisibleThread,
): Promise<void> {
  if (standing.by === "ownership") return;
  const now = (await findThread(db, person, id))?.standing;
  if (now?.level === standing.level && now.by === standing.by) return;
  if (now) throw new ServiceError("conflict", "What you may do in this thread has changed. Connect again.");
  if ((await db.thread.count({ where: { id } })) === 0) throw noSuchThread();
  throw new ServiceError("forbidden", "This thread is no longer open to you.");
}
