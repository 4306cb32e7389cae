import type { RunView } from "@roundtrip/harness/views";
import { useMutation } from "@tanstack/react-query";
import { useRouter } from "next/navigation";
import { threadPath } from "@/ui/paths";
import { type Inputs, useTRPC } from "@/ui/trpc";

interface Forking {
  /** Opens the new thread once it is made. */
  start(fork: Inputs["forks"]["create"], onError?: (error: unknown) => void): void;
  isPending: boolean;
  error: unknown;
}

export function useFork(): Forking {
  const router = useRouter();
  const fork = useMutation(
    useTRPC().forks.create.mutationOptions({ onSuccess: ({ threadId }) => router.push(threadPath(threadId)) }),
  );
  return {
    start: (input, onError) => fork.mutate(input, { onError }),
    isPending: fork.isPending || fork.isSuccess,
    error: fork.error,
  };
}

/** The first request, of this run or a later one, that held the event. */
export function firstRequestAfter(
  runs: readonly RunView[],
  runId: string,
  seq: number,
): { runId: string; request: number } | undefined {
  const requests = runs.slice(runs.findIndex(({ id }) => id === runId)).flatMap((run) => run.requests);
  const started = requests.find(({ started }) => started.seq > seq && !started.purpose)?.started;
  return started && { runId: started.runId, request: started.request };
}
