import {
  type UseMutationResult,
  type UseQueryResult,
  useMutation,
  useQuery,
  useQueryClient,
} from "@tanstack/react-query";
import { useEffect, useRef } from "react";
import { toast } from "sonner";
import { limits } from "@/features/chat/limits";
import { messageOf } from "@/ui/errors";
import { type Inputs, type Outputs, useTRPC, useTRPCClient } from "@/ui/trpc";

export type ContextReport = Outputs["context"]["get"];
export type Part = ContextReport["parts"][number];
export type Wish = Inputs["context"]["edit"]["edit"];

/** It is worked out from the whole journal, so a busy run refreshes it only now and then. */
export function useContextReport(threadId: string, seq: number): UseQueryResult<ContextReport, unknown> {
  const report = useQuery(useTRPC().context.get.queryOptions({ threadId }, { staleTime: 0 }));
  const { refetch, isFetching, dataUpdatedAt } = report;
  const askedAt = useRef(seq);
  useEffect(() => {
    if (askedAt.current === seq || isFetching) return;
    const timer = setTimeout(
      () => {
        askedAt.current = seq;
        void refetch();
      },
      dataUpdatedAt + limits.contextRefreshMs - Date.now(),
    );
    return () => clearTimeout(timer);
  }, [seq, isFetching, dataUpdatedAt, refetch]);
  return report;
}

/** A `quiet` one leaves its error to the form that it belongs to. */
export function useEdit(threadId: string, { quiet = false } = {}): UseMutationResult<unknown, Error, Wish> {
  const trpc = useTRPC();
  const client = useTRPCClient();
  const queryClient = useQueryClient();
  return useMutation({
    async mutationFn(edit: Wish): Promise<void> {
      const { notice } = await client.context.edit.mutate({ threadId, edit });
      if (notice) toast.info(notice);
      await queryClient.invalidateQueries(trpc.context.pathFilter());
    },
    onError: (error) => quiet || toast.error(messageOf(error)),
  });
}
