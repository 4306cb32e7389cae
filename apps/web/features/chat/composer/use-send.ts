import { useMutation, useQueryClient } from "@tanstack/react-query";
import { useUploadQueue } from "@/features/files/uploads";
import { statusOf } from "@/ui/errors";
import { formatCount } from "@/ui/format";
import { useTRPC, useTRPCClient } from "@/ui/trpc";
import { limits } from "../limits";
import { earlierAttempt, forgetAttempt, startAttempt } from "./attempts";
import { removeSent } from "./drafts";

/** The server checks this too, but by then a first message has already made its thread. */
function refuseIfTooLong({ length }: string): void {
  if (length <= limits.messageCharsMax) return;
  const [has, max] = [length, limits.messageCharsMax].map((count) => formatCount(count, "character"));
  throw new Error(`The message has ${has}, and the limit is ${max}. Attach it as a file instead.`);
}

export interface Sender {
  send(text: string): void;
  onEdit(text: string): void;
  isSending: boolean;
  error: Error | null;
  clearError(): void;
}

interface SendOptions {
  draftKey: string;
  /** Tells one message from another of the same text: the thread, or the agent of a thread yet to be made. */
  destination: string;
  getThreadId(): Promise<string>;
  onSent(threadId: string): void;
}

/** The draft is cleared only once the server has accepted the message. */
export function useSend({ draftKey, destination, getThreadId, onSent }: SendOptions): Sender {
  const trpc = useTRPC();
  const client = useTRPCClient();
  const queryClient = useQueryClient();
  const uploads = useUploadQueue();

  const { mutate, isPending, error, reset } = useMutation({
    async mutationFn(text: string) {
      refuseIfTooLong(text);
      const attempt = earlierAttempt(destination, text) ?? startAttempt(destination, await getThreadId(), text);
      const { threadId } = attempt;
      if (!(await uploads.finish({ threadId }))) {
        throw new Error("Not sent, because a file was not uploaded. Send again to go on without it.");
      }
      await client.threads.send.mutate(attempt);
      forgetAttempt(destination);
      removeSent(draftKey, text);
      return threadId;
    },
    onError(error) {
      // Its thread was deleted, so sending it there again can never work.
      if (statusOf(error) === 404) forgetAttempt(destination);
    },
    onSuccess: () => void queryClient.invalidateQueries(trpc.threads.pathFilter()),
  });

  function onEdit(text: string): void {
    if (error) reset();
    // Written afresh, even the same words are a new message.
    if (text === "") forgetAttempt(destination);
  }

  return {
    send: (text) => mutate(text, { onSuccess: onSent }),
    onEdit,
    isSending: isPending,
    error,
    clearError: reset,
  };
}
