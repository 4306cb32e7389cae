import type { DraftOf } from "@roundtrip/harness";
import { audit } from "../audit/record";
import type { Post } from "../journal/post";
import type { Db } from "../platform/service";
import { subjectOf } from "../threads/lookup";
import { requestStop } from "./transitions";

type Cause = NonNullable<DraftOf<"run.stopping">["cause"]>;

/** Stops a run whose person has lost their access. Call it with the journal locked. */
export async function forceStop(tx: Db, post: Post, runId: string, cause: Cause): Promise<void> {
  if ((await requestStop(tx, post, runId, { cause })) === "tooLate") return;
  const email = { select: { email: true } };
  const { person, thread } = await tx.run.findUniqueOrThrow({
    where: { id: runId },
    include: { person: email, thread: { include: { owner: email } } },
  });
  const after = { run: runId, person: person.email, cause };
  await audit(tx, "system", { action: "run.stopped", subject: subjectOf(thread), after });
}
