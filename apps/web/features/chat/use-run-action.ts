import { type UseMutationResult, useMutation } from "@tanstack/react-query";
import { toast } from "sonner";
import { messageOf } from "@/ui/errors";
import { useTRPCClient } from "@/ui/trpc";

/** Takes the run's id. What follows from the action arrives by the thread's stream. */
export function useRunAction(action: "stop" | "resume" | "retry"): UseMutationResult<unknown, Error, string> {
  const client = useTRPCClient();
  return useMutation({
    mutationFn: (runId: string): Promise<unknown> => client.runs[action].mutate({ runId }),
    onError: (error) => toast.error(messageOf(error)),
  });
}
