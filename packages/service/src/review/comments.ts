import { z } from "zod";
import { audit } from "../audit/record";
import { figure, prose } from "../config/fields";
import { limits } from "../limits";
import { ServiceError } from "../platform/errors";
import type { Comment } from "../platform/generated/client";
import { operation } from "../platform/operation";
import { currentMask } from "../providers/mask";
import { RequestRef, visibleRequest } from "../requests/lookup";
import { RunRef, visibleRun } from "../runs/lookup";
import { isId, subjectOf } from "../threads/lookup";

const CommentReport = z.object({
  id: z.string(),
  request: z.int(),
  person: z.string(),
  text: z.string(),
  at: z.iso.datetime(),
});
type CommentReport = z.infer<typeof CommentReport>;

const include = { person: { select: { email: true } } };

export const listComments = operation({
  access: "member",
  input: RunRef,
  output: z.object({ items: z.array(CommentReport) }),
  async run(caller, input) {
    const { id: runId } = await visibleRun(caller, input.runId, "read");
    const rows = await caller.service.db.comment.findMany({ where: { runId }, include, orderBy: { id: "asc" } });
    return { items: rows.map(report) };
  },
});

export const addComment = operation({
  access: "member",
  input: RequestRef.extend({ text: prose("A comment", limits.commentCharsMax).trim().min(1, "The comment is empty.") }),
  output: CommentReport,
  async run(caller, { text: given, ...ref }): Promise<CommentReport> {
    const { service, person } = caller;
    const { runId, n: request } = await visibleRequest(caller, ref);
    if ((await service.db.comment.count({ where: { runId } })) >= limits.commentsPerRunMax) {
      throw new ServiceError("conflict", `A run can have at most ${figure(limits.commentsPerRunMax)} comments.`);
    }
    const { text } = (await currentMask(service))(given);
    return report(await service.db.comment.create({ data: { runId, request, personId: person.id, text }, include }));
  },
});

export const deleteComment = operation({
  access: "member",
  input: RunRef.extend({ commentId: z.string() }),
  async run(caller, { runId, commentId: id }): Promise<void> {
    const { service, person } = caller;
    const run = await visibleRun(caller, runId, "read");
    const comment = isId(id) ? await service.db.comment.findFirst({ where: { id, runId: run.id }, include }) : null;
    if (!comment) throw new ServiceError("not_found", "There is no such comment. It may have been deleted.");
    const isOwn = comment.personId === person.id;
    if (!isOwn && person.role !== "admin") {
      throw new ServiceError("forbidden", "Only its author or an admin can delete a comment.");
    }
    await service.db.$transaction(async (tx) => {
      if ((await tx.comment.deleteMany({ where: { id } })).count === 0 || isOwn) return;
      const before = { run: run.id, n: comment.request, person: comment.person.email };
      await audit(tx, person, { action: "comment.deleted", subject: subjectOf(run.thread), before });
    });
  },
});

function report({ id, request, person, text, at }: Comment & { person: { email: string } }): CommentReport {
  return { id, request, person: person.email, text, at: at.toISOString() };
}
