import { useInfiniteQuery, useMutation, useQueryClient } from "@tanstack/react-query";
import { BookmarkCheck } from "lucide-react";
import type { ReactNode } from "react";
import { toast } from "sonner";
import { usePerson } from "@/features/shell/person";
import { Badge } from "@/ui/badge";
import { Button } from "@/ui/button";
import { messageOf } from "@/ui/errors";
import { formatDateTime } from "@/ui/format";
import { LoadMore } from "@/ui/load-more";
import { PaneHeader } from "@/ui/pane-header";
import { EmptyState, ErrorState, ListSkeleton } from "@/ui/states";
import { type Outputs, useTRPC } from "@/ui/trpc";

type Answer = Outputs["approvals"]["remembered"]["items"][number];

export function RememberedList(): ReactNode {
  const query = useInfiniteQuery(
    useTRPC().approvals.remembered.infiniteQueryOptions({}, { getNextPageParam: (page) => page.nextCursor }),
  );
  const answers = query.data?.pages.flatMap((page) => page.items);
  return (
    <div className="flex min-w-0 flex-1 flex-col">
      <PaneHeader list="approvals" title="Remembered answers" />
      <div className="min-h-0 flex-1 overflow-y-auto">
        <div className="mx-auto flex max-w-reading flex-col gap-3 p-4">
          {query.isPending && <ListSkeleton label="Loading remembered answers" />}
          {query.isLoadingError && (
            <ErrorState title="The answers did not load" error={query.error} onRetry={query.refetch} />
          )}
          {answers?.length === 0 && (
            <EmptyState
              icon={BookmarkCheck}
              title="No answers are remembered"
              description="Where a rule allows it, you can have your answer remembered as you approve or deny a call."
            />
          )}
          {answers && answers.length > 0 && (
            <>
              <p className="text-text-3">
                These decide calls without asking. Each stands until it is revoked, or its rule changes.
              </p>
              <ul aria-label="Remembered answers" className="divide-y rounded-md border">
                {answers.map((answer) => (
                  <RememberedAnswer key={answer.id} answer={answer} />
                ))}
              </ul>
            </>
          )}
          <LoadMore pages={query} />
        </div>
      </div>
    </div>
  );
}

function RememberedAnswer({ answer }: { answer: Answer }): ReactNode {
  const { id, decision, tool, rule, person, threadId, decider, createdAt } = answer;
  const { remembered, revoke } = useTRPC().approvals;
  const queryClient = useQueryClient();
  const revoking = useMutation(
    revoke.mutationOptions({
      onSuccess: () => toast(`Revoked. ${tool} asks again.`),
      onError: (error) => toast.error(messageOf(error)),
      onSettled: () => queryClient.invalidateQueries(remembered.pathFilter()),
    }),
  );
  const { email } = usePerson();
  const name = (who: string): string => (who === email ? "you" : who);
  return (
    <li className="flex items-center gap-3 px-3 py-2.5">
      <div className="flex min-w-0 flex-1 flex-col gap-1 wrap-anywhere">
        <p>
          <Badge tone={decision === "approve" ? "environment" : "wrong"} className="mr-2">
            {decision === "approve" ? "Approves" : "Denies"}
          </Badge>
          <span className="font-medium font-mono">{tool}</span> for {name(person)},{" "}
          {threadId ? "in one thread" : "in all threads"}
        </p>
        <p className="text-meta text-text-3">
          Rule {rule.name}, version {rule.version} · by {name(decider)} on {formatDateTime(createdAt)}
        </p>
      </div>
      <Button loading={revoking.isPending} onClick={({ detail }) => detail < 2 && revoking.mutate({ answerId: id })}>
        Revoke
      </Button>
    </li>
  );
}
