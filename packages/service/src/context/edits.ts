import type { ContextDesk, Edit, Mask } from "@roundtrip/harness";
import { z } from "zod";
import { threadDefinition } from "../agents/lookup";
import { figure, prose } from "../config/fields";
import { postTo } from "../journal/post";
import { limits } from "../limits";
import { ServiceError } from "../platform/errors";
import { operation, type Person } from "../platform/operation";
import type { Db } from "../platform/service";
import { agentMask, heldCredentials } from "../providers/mask";
import { admitRuns } from "../runs/admission";
import { firstUnfinishedRun } from "../runs/lookup";
import { queueRun } from "../runs/transitions";
import { requireStillIn, requireUsableAgent, ThreadRef, visibleThread } from "../threads/lookup";
import { openDesk } from "./desk";
import { tokensIn, windowOf } from "./fit";

const words = (subject: string, charsMax: number): z.ZodString =>
  prose(subject, charsMax).trim().min(1, `${subject} is empty.`);
const PartId = z
  .string()
  .max(limits.callIdCharsMax + 20)
  .describe("A part's id, as the context lists it.");

const Wish = z.discriminatedUnion(
  "kind",
  [
    z.object({
      kind: z.literal("drop"),
      from: PartId,
      to: PartId.optional(),
      note: prose("The note", limits.dropNoteCharsMax).trim().default(""),
    }),
    z.object({
      kind: z.literal("replace"),
      callId: z.string().max(limits.callIdCharsMax),
      text: words("The replacement", limits.replacementCharsMax),
    }),
    z.object({ kind: z.literal("note"), text: words("The note", limits.contextNoteCharsMax) }),
    z.object({
      kind: z.literal("pin"),
      message: z.int().describe("The `seq` of its event."),
      pinned: z.boolean().default(true),
    }),
    z.object({
      kind: z.literal("restore"),
      edit: z.int().describe("The `seq` of the edit or compaction to take back."),
    }),
    z.object({ kind: z.literal("clear") }),
  ],
  "The edit needs a kind: drop, replace, note, pin, restore or clear.",
);
type Wish = z.output<typeof Wish>;

const widenedNotice = "A call and its result must stay together, so the whole exchange was dropped.";

export const editContext = operation({
  access: "member",
  input: ThreadRef.extend({ edit: Wish }),
  output: z.object({ notice: z.string().nullable().describe("Set if the edit took more than was asked for.") }),
  async run(caller, { threadId, edit: wish }) {
    const { service, person } = caller;
    const { db } = service;
    const thread = await visibleThread(caller, threadId, "join");
    const [desk, definition, credentials] = await Promise.all([
      openDesk(db, thread),
      threadDefinition(db, thread),
      heldCredentials(service),
    ]);
    const edit = editFor(desk, wish, agentMask(credentials, definition));
    if (edit.kind === "pin" && edit.pinned) requireRoomForPin(desk, edit.message, await windowOf(db, definition));

    await postTo(service, thread.id, async (tx, post) => {
      await requireStillIn(tx, person, thread);
      if (edit.kind === "clear") await requireRest(tx, thread.id, "clear");
      else if (edit.kind !== "pin" || !edit.pinned) await requireOwnTurn(tx, thread.id, person);
      post({ type: "context.edited", runId: null, person: person.id, edit });
    });
    return { notice: edit.kind === "drop" && edit.widened ? widenedNotice : null };
  },
});

/** A run of its own, so that its summary is held against budgets, recorded and stoppable like any other request. */
export const compactContext = operation({
  access: "member",
  input: ThreadRef,
  output: z.object({ runId: z.string() }),
  async run(caller, { threadId }) {
    const { service, person } = caller;
    const { db } = service;
    const thread = await visibleThread(caller, threadId, "join");
    requireUsableAgent(person, thread.agent);
    await service.queue.requireReachable();
    const { canCompact } = (await openDesk(db, thread)).outline(await windowOf(db, await threadDefinition(db, thread)));
    const runId = await postTo(service, thread.id, async (tx, post) => {
      await requireStillIn(tx, person, thread);
      await requireRest(tx, thread.id, "compact");
      if (!canCompact)
        throw new ServiceError(
          "conflict",
          "There is nothing to compact: the latest exchange and people's messages stay anyway.",
        );
      return queueRun(tx, post, thread.id, person, { purpose: "compaction", prompt: "Compact the context" });
    });
    await admitRuns(service, person.id);
    return { runId };
  },
});

function editFor(desk: ContextDesk, wish: Wish, mask: Mask): Edit {
  switch (wish.kind) {
    case "drop": {
      const edit = desk.dropping(wish.from, wish.to ?? wish.from, mask(wish.note.replace(/\s+/g, " ")).text);
      if (edit === "unknown") throw gone("part");
      if (edit === "pinned")
        throw new ServiceError(
          "conflict",
          "Nothing there can be dropped. Unpin a message first, or restore what a summary or a gap stands for.",
        );
      if (edit === "unfinished")
        throw new ServiceError("conflict", "That reply's calls have not all ended. Wait for them, or stop the run.");
      return edit;
    }
    case "replace":
      if (!desk.hasResult(wish.callId)) throw gone("result");
      return { ...wish, text: mask(wish.text).text };
    case "note":
      return { ...wish, text: mask(wish.text).text };
    case "pin":
      if (desk.message(wish.message) === undefined)
        throw new ServiceError("not_found", "The thread has no such message.");
      return wish;
    case "restore":
      if (!desk.stands(wish.edit))
        throw new ServiceError("not_found", "There is no such edit, or it has been restored already.");
      return wish;
    case "clear": {
      const edit = desk.clearing();
      if (!edit) throw new ServiceError("conflict", "There is nothing to clear.");
      return edit;
    }
  }
}

function gone(what: string): ServiceError {
  return new ServiceError(
    "not_found",
    `The context holds no such ${what}. It may have been compacted or dropped meanwhile.`,
  );
}

/** Nothing can compact a pin, so too many would leave the agent no room to work. */
function requireRoomForPin(desk: ContextDesk, message: number, window: number): void {
  const pins = [...new Set([...desk.pins, message])];
  const tokens = pins.reduce((sum, id) => sum + tokensIn(desk.message(id) ?? ""), 0);
  const room = Math.floor(window * limits.pinsWindowShare);
  if (pins.length > limits.pinsMax)
    throw new ServiceError("too_large", `A thread can have ${limits.pinsMax} pins. Unpin one first.`);
  if (tokens <= room) return;
  throw new ServiceError(
    "too_large",
    `The pins would come to about ${figure(tokens)} tokens, and this model's window has room for ${figure(room)}. Unpin one, or send the part that matters as a short message and pin that.`,
  );
}

async function requireRest(tx: Db, threadId: string, verb: string): Promise<void> {
  if (!(await firstUnfinishedRun(tx, threadId))) return;
  throw new ServiceError("conflict", `A run is under way. Let it end, or stop it, and then ${verb} the context.`);
}

/** An edit steers a run, and a run acts with its own person's permissions. */
async function requireOwnTurn(tx: Db, threadId: string, person: Person): Promise<void> {
  const run = await firstUnfinishedRun(tx, threadId);
  if (run && run.personId !== person.id) {
    throw new ServiceError("conflict", "Someone else's run is under way. You can edit the context once it has ended.");
  }
}
