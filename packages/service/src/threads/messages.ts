import { createHash } from "node:crypto";
import { z } from "zod";
import { threadDefinition } from "../agents/lookup";
import { requireRunnable } from "../agents/models";
import { requireFit } from "../context/fit";
import { postTo } from "../journal/post";
import { limits } from "../limits";
import { ServiceError } from "../platform/errors";
import { operation } from "../platform/operation";
import { agentMask, credentialsAround } from "../providers/mask";
import { availableModels } from "../providers/models";
import { admitRuns } from "../runs/admission";
import { joinOrQueueRun } from "../runs/transitions";
import { requireStillIn, requireUsableAgent, ThreadRef, visibleThread } from "./lookup";
import { titleFromMessage } from "./title";

const Message = ThreadRef.extend({
  text: z
    .string()
    .refine((text) => text.trim() !== "", "The message is empty.")
    .describe(`At most ${limits.messageCharsMax} characters.`),
  idempotencyKey: z
    .string()
    .regex(/^[\x20-\x7e]+$/, "The Idempotency-Key must be printable ASCII.")
    .max(
      limits.idempotencyKeyCharsMax,
      `The Idempotency-Key can have at most ${limits.idempotencyKeyCharsMax} characters.`,
    )
    .optional(),
});

export const sendMessage = operation({
  access: "member",
  input: Message,
  output: z.object({ runId: z.string() }),
  async run(caller, input) {
    const { service, person } = caller;
    refuseIfTooLong(input.text);
    const thread = await visibleThread(caller, input.threadId, "join");
    const { id: threadId, agent } = thread;
    requireUsableAgent(person, agent);
    await service.queue.requireReachable();
    const [credentials, definition, models] = await Promise.all([
      credentialsAround(service, person.id),
      threadDefinition(service.db, thread),
      availableModels(service.db),
    ]);
    requireRunnable(person, thread, definition, models);
    await requireFit(caller, thread, definition, input.text);
    const { text, masked } = agentMask(credentials, definition)(input.text);
    const key = input.idempotencyKey && { threadId, personId: person.id, key: input.idempotencyKey };
    const textSha256 = createHash("sha256").update(text).digest();

    const runId = await postTo(service, threadId, async (tx, post) => {
      await requireStillIn(tx, person, thread);
      const earlier = key && (await tx.messageKey.findUnique({ where: { threadId_personId_key: key } }));
      if (earlier && textSha256.equals(earlier.textSha256)) return earlier.runId;
      if (earlier) throw new ServiceError("conflict", "This Idempotency-Key was already used for another message.");

      const runId = await joinOrQueueRun(tx, post, threadId, person);
      post({ type: "message.added", runId, person: person.id, text, masked: masked || undefined });
      if (key) await tx.messageKey.create({ data: { ...key, textSha256, runId } });
      await tx.$executeRaw`
        UPDATE threads SET active_at = now(), title = coalesce(title, ${titleFromMessage(text)}) WHERE id = ${threadId}::uuid`;
      return runId;
    });
    await admitRuns(service, person.id);
    return { runId };
  },
});

function refuseIfTooLong({ length }: string): void {
  if (length <= limits.messageCharsMax) return;
  const [has, max] = [length, limits.messageCharsMax].map((count) => count.toLocaleString("en"));
  throw new ServiceError(
    "too_large",
    `The message has ${has} characters, and the limit is ${max}. Attach it as a file instead.`,
  );
}
