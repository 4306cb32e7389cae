import { useMutation, useQueryClient } from "@tanstack/react-query";
import { useRef } from "react";
import { toast } from "sonner";
import { messageOf } from "@/ui/errors";
import { useTRPC } from "@/ui/trpc";
import type { ModelPick } from "./model-picker";

interface SavedPick {
  pick(pick: ModelPick): void;
  /** Resolves once the latest pick is saved, so that a message sent right after it goes to that model. */
  saved(): Promise<unknown>;
}

export function useSavedPick(threadId: string): SavedPick {
  const [trpc, queryClient] = [useTRPC(), useQueryClient()];
  const saving = useRef<Promise<unknown>>(Promise.resolve());
  const { mutateAsync } = useMutation(
    trpc.threads.pickModel.mutationOptions({
      onError: (error) => toast.error(messageOf(error)),
      onSettled: () =>
        Promise.all([trpc.threads, trpc.context].map((part) => queryClient.invalidateQueries(part.pathFilter()))),
    }),
  );
  return {
    pick(pick) {
      saving.current = mutateAsync({ threadId, ...pick }).catch(() => {});
    },
    saved: () => saving.current,
  };
}
