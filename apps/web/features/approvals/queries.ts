import {
  focusManager,
  type UseMutationResult,
  type UseQueryResult,
  useMutation,
  useQuery,
  useQueryClient,
} from "@tanstack/react-query";
import { useCallback } from "react";
import { type Inputs, type Outputs, useTRPC } from "@/ui/trpc";
import { limits } from "./limits";

export type Approval = Outputs["approvals"]["get"];
export type Background = Outputs["approvals"]["background"];
export type Inbox = Outputs["approvals"]["inbox"];
export type News = Outputs["approvals"]["news"];
export type Decision = UseMutationResult<Outputs["approvals"]["decide"], unknown, Inputs["approvals"]["decide"]>;

export function useNews(): News | undefined {
  const refetchInterval = (): number => (focusManager.isFocused() ? limits.pollMs : limits.hiddenPollMs);
  const options = { refetchInterval, refetchIntervalInBackground: true, staleTime: 0, retry: false };
  return useQuery(useTRPC().approvals.news.queryOptions(undefined, options)).data;
}

export function useBackground({ id, status }: Approval): UseQueryResult<Background, unknown> {
  const refetchInterval = status === "pending" && limits.evidencePollMs;
  return useQuery(useTRPC().approvals.background.queryOptions({ approvalId: id }, { refetchInterval }));
}

/** Brings the badge and the inbox up to date without waiting for the next poll. */
export function useRefreshInbox(): () => void {
  const { news, inbox } = useTRPC().approvals;
  const queryClient = useQueryClient();
  return useCallback(() => {
    for (const query of [news, inbox]) void queryClient.invalidateQueries(query.pathFilter());
  }, [queryClient, news, inbox]);
}

export function useDecision(): Decision {
  const { decide, get, remembered } = useTRPC().approvals;
  const queryClient = useQueryClient();
  const refreshInbox = useRefreshInbox();
  return useMutation(
    decide.mutationOptions({
      // Also after a refusal, which mostly means that someone else was first.
      onSettled(_data, _error, { approvalId }) {
        refreshInbox();
        void queryClient.invalidateQueries(get.queryFilter({ approvalId }));
        void queryClient.invalidateQueries(remembered.pathFilter());
      },
    }),
  );
}
