import { z } from "zod";
import { audit } from "../audit/record";
import { prose } from "../config/fields";
import { limits } from "../limits";
import { ServiceError } from "../platform/errors";
import { Thumb } from "../platform/generated/enums";
import { type Caller, operation } from "../platform/operation";
import { currentMask } from "../providers/mask";
import { RunRef, visibleRun } from "../runs/lookup";
import { subjectOf, ThreadRef, visibleThread } from "../threads/lookup";
import { readsEveryThread } from "../threads/standing";

const Ratings = z.object({
  items: z.array(
    z.object({
      person: z.string(),
      thumb: z.enum(Thumb),
      note: z.string().nullable(),
      at: z.iso.datetime(),
      reviewer: z.string().nullable().describe("Who took this thumb down out of the review queue."),
    }),
  ),
});
type Ratings = z.infer<typeof Ratings>;

export const listRatings = operation({
  access: "member",
  input: RunRef,
  output: Ratings,
  run: async (caller, { runId }) => ratingsOf(caller, (await visibleRun(caller, runId, "read")).id),
});

export const listMyRatings = operation({
  access: "member",
  input: ThreadRef,
  output: z.array(z.object({ runId: z.string(), thumb: z.enum(Thumb), note: z.string().nullable() })),
  async run(caller, input) {
    const { id: threadId } = await visibleThread(caller, input.threadId, "read");
    const where = { personId: caller.person.id, run: { threadId } };
    return caller.service.db.rating.findMany({ where, select: { runId: true, thumb: true, note: true } });
  },
});

/** Replaces the caller's own rating. A thumb down whose note has changed is news, and goes back into the queue. */
export const rateRun = operation({
  access: "member",
  input: RunRef.extend({
    thumb: z.enum(Thumb, 'The "thumb" must be up, down, or null to take yours back.').nullable(),
    note: prose("A note", limits.ratingNoteCharsMax).trim().nullish(),
  }).strict(),
  output: Ratings,
  async run(caller, { runId, thumb, note: given }): Promise<Ratings> {
    const { service, person } = caller;
    const { id } = await visibleRun(caller, runId, "read");
    const note = given ? (await currentMask(service))(given).text : null;
    if (thumb === null) await service.db.rating.deleteMany({ where: { runId: id, personId: person.id } });
    else {
      await service.db.$executeRaw`
        INSERT INTO ratings (run_id, person_id, thumb, note, at)
        SELECT id, ${person.id}::uuid, ${thumb}::thumb, ${note}, now() FROM runs WHERE id = ${id}::uuid FOR KEY SHARE
        ON CONFLICT (run_id, person_id) DO UPDATE SET thumb = excluded.thumb, note = excluded.note, at = now(), reviewer = NULL
        WHERE (ratings.thumb, ratings.note) IS DISTINCT FROM (excluded.thumb, excluded.note)`;
    }
    return ratingsOf(caller, id);
  },
});

export const markReviewed = operation({
  access: "member",
  input: RunRef,
  output: Ratings,
  async run(caller, { runId }): Promise<Ratings> {
    const { service, person } = caller;
    const { id, thread } = await visibleRun(caller, runId, "read");
    if (!readsEveryThread(person)) throw new ServiceError("forbidden", "Only a reviewer or an admin can do this.");
    await service.db.$transaction(async (tx) => {
      const where = { runId: id, thumb: Thumb.down, reviewer: null };
      const { count } = await tx.rating.updateMany({ where, data: { reviewer: person.email } });
      if (count > 0)
        await audit(tx, person, { action: "run.reviewed", subject: subjectOf(thread), after: { run: id } });
    });
    return ratingsOf(caller, id);
  },
});

async function ratingsOf({ service: { db } }: Caller, runId: string): Promise<Ratings> {
  const include = { person: { select: { email: true } } };
  const rows = await db.rating.findMany({ where: { runId }, include, orderBy: { at: "asc" } });
  return {
    items: rows.map(({ person, thumb, note, at, reviewer }) => ({
      ...{ person: person.email, thumb, note, reviewer },
      at: at.toISOString(),
    })),
  };
}
