import { type UseMutationResult, useMutation } from "@tanstack/react-query";
import { fileUrl, type Place } from "./place";
import { putFile, sizeProblemOf } from "./transfer";
import { useRefreshFiles } from "./use-files";

/** Puts new content at `path`, unless that is no longer what it `replaces`, and settles once the preview shows it. */
export function useSaveFile(
  place: Place,
  path: string,
  replaces: string | undefined,
): UseMutationResult<void, Error, Blob> {
  const refresh = useRefreshFiles();
  return useMutation({
    async mutationFn(content: Blob) {
      const problem = sizeProblemOf(content);
      if (problem) throw new Error(problem);
      await putFile(fileUrl(place, path), content, { replaces });
    },
    onSettled: refresh,
  });
}
