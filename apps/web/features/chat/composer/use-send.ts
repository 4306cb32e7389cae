import { useMutation, useQueryClient } from "@tanstack/react-query";
import { useRef } from "react";
import { useUploadQueue } from "@/features/files/uploads";
import { formatCount } from "@/ui/format";
import { useTRPC, useTRPCClient } from "@/ui/trpc";
import { limits } from "../limits";
import { removeSent } from "./drafts";

/** `crypto.randomUUID` is missing on plain HTTP, where a team's own server may well run. */
function randomKey(): string {
  return crypto.getRandomValues(new Uint32Array(4)).join("-");
}

/** The server checks this too, but by then a first message has already made its thread. */
function refuseIfTooLong({ length }: string): void {
  if (length <= limits.messageCharsMax) return;
  const [has, max] = [length, limits.messageCharsMax].map((count) => formatCount(count, "character"));
  throw new Error(`The message has ${has}, and the limit is ${max}. Attach it as a file instead.`);
}

export interface Sender {
  send(text: string): void;
  isSending: boolean;
  error: Error | null;
  clearError(): void;
}

interface SendOptions {
  draftKey: string;
  getThreadId(): Promise<string>;
  onSent(threadId: string): void;
}

/** The draft is cleared only once the server has accepted the message. */
export function useSend({ draftKey, getThreadId, onSent }: SendOptions): Sender {
  const trpc = useTRPC();
  const client = useTRPCClient();
  const queryClient = useQueryClient();
  const uploads = useUploadQueue();
  const attempt = useRef<{ text: string; idempotencyKey: string } | null>(null);

  const { mutate, isPending, error, reset } = useMutation({
    async mutationFn(text: string) {
      refuseIfTooLong(text);
      // The same text keeps its key after an error: the message may have arrived and only the reply been lost.
      if (attempt.current?.text !== text) attempt.current = { text, idempotencyKey: randomKey() };
      const message = attempt.current;
      const threadId = await getThreadId();
      if (!(await uploads.finish(threadId))) {
        throw new Error("Not sent, because a file was not uploaded. Send again to go on without it.");
      }
      await client.threads.send.mutate({ threadId, ...message });
      attempt.current = null;
      removeSent(draftKey, text);
      return threadId;
    },
    onSuccess: () => void queryClient.invalidateQueries(trpc.threads.pathFilter()),
  });

  return { send: (text) => mutate(text, { onSuccess: onSent }), isSending: isPending, error, clearError: reset };
}
