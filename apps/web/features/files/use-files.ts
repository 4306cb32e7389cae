import { type UseQueryResult, useQuery, useQueryClient } from "@tanstack/react-query";
import { useCallback, useEffect } from "react";
import { limits } from "@/features/chat/limits";
import { type Outputs, useTRPC } from "@/ui/trpc";
import type { Place } from "./place";

export type WorkspaceFile = Outputs["files"]["list"]["items"][number];
export type Listing = UseQueryResult<Outputs["files"]["list"], unknown>;

/** Reads again all that is shown of files and folders. */
export function useRefreshFiles(): () => Promise<void> {
  const trpc = useTRPC();
  const queryClient = useQueryClient();
  return useCallback(async () => {
    const filters = [trpc.files.pathFilter(), trpc.folders.pathFilter()];
    // Invalidating alone would settle for a first read that began before the change.
    await Promise.all(filters.map((filter) => queryClient.cancelQueries(filter)));
    await Promise.all(filters.map((filter) => queryClient.invalidateQueries(filter)));
  }, [queryClient, trpc]);
}

/** A place's files, read again whenever `changes` counts up. */
export function useFiles(place: Place, changes = 0): Listing {
  const refresh = useRefreshFiles();
  useEffect(() => {
    if (changes === 0) return;
    const timer = setTimeout(refresh, limits.filesSettleMs);
    return () => clearTimeout(timer);
  }, [changes, refresh]);
  return useQuery(useTRPC().files.list.queryOptions({ ...place, limit: limits.filesListedMax }));
}
