import { type UseMutationResult, useMutation, useQueryClient } from "@tanstack/react-query";
import { useTRPC } from "@/ui/trpc";
import { fileUrl, putFile, sizeProblemOf } from "./transfer";

/** Puts new content at `path`, and settles once the preview shows it. */
export function useSaveFile(threadId: string, path: string): UseMutationResult<void, Error, Blob> {
  const trpc = useTRPC();
  const queryClient = useQueryClient();
  return useMutation({
    async mutationFn(content: Blob) {
      const problem = sizeProblemOf(content);
      if (problem) throw new Error(problem);
      await putFile(fileUrl(threadId, path), content);
    },
    onSuccess: () => queryClient.invalidateQueries(trpc.files.pathFilter()),
  });
}
