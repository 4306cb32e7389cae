"use client";

import { useMutation, useQuery } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { toast } from "sonner";
import { BudgetMeter } from "@/features/budgets/meter";
import { useRefresh } from "@/features/budgets/use-refresh";
import { budgetSentence, formatAmount, scaleOf } from "@/features/budgets/words";
import { Badge } from "@/ui/badge";
import { Button } from "@/ui/button";
import { messageOf } from "@/ui/errors";
import { formatCount, formatDateTime, formatRelativeTime } from "@/ui/format";
import { Notice } from "@/ui/notice";
import { type Outputs, useTRPC } from "@/ui/trpc";
import { DeclineDialog } from "./decline-dialog";
import { limits } from "./limits";
import { TopUpDialog } from "./top-up-dialog";

type Appeal = Outputs["appeals"]["list"]["items"][number];
type Answering = { appeal: Appeal; by: "topUp" | "decline" };

/** For admins: the appeals that wait for an answer. Nothing while there are none. */
export function PendingAsks(): ReactNode {
  const appeals = useQuery(useTRPC().appeals.list.queryOptions(undefined, { refetchInterval: limits.pollMs }));
  // Kept here, so that a dialog outlives its row when another admin answers first.
  const [answering, setAnswering] = useState<Answering | null>(null);
  const close = (): void => setAnswering(null);
  if (appeals.isLoadingError) {
    return (
      <Notice tone="wrong" action={<Button onClick={() => appeals.refetch()}>Try again</Button>}>
        The list of who has asked for more did not load. {messageOf(appeals.error)}
      </Notice>
    );
  }
  const { items = [], total = 0 } = appeals.data ?? {};
  return (
    <>
      {total > 0 && (
        <section aria-label="Asked for more" className="@container flex flex-col gap-2.5">
          <h2 className="flex items-center gap-2 font-medium text-heading">
            Asked for more <Badge tone="waiting">{total}</Badge>
          </h2>
          <ul className="divide-y rounded-lg border">
            {items.map((appeal) => (
              <Row key={appeal.id} appeal={appeal} onAnswer={(by) => setAnswering({ appeal, by })} />
            ))}
          </ul>
          {total > items.length && <p className="text-meta text-text-3">These are the oldest {items.length}.</p>}
        </section>
      )}
      {answering?.by === "decline" && <DeclineDialog appeal={answering.appeal} onClose={close} />}
      {answering?.by === "topUp" && (
        <TopUpDialog open onOpenChange={close} standing={answering.appeal.standing} appealId={answering.appeal.id} />
      )}
    </>
  );
}

function Row({ appeal, onAnswer }: { appeal: Appeal; onAnswer(by: Answering["by"]): void }): ReactNode {
  const { id, requester, createdAt, standing, pausedRuns, suggested } = appeal;
  const { name, unit } = standing;
  const grant = useMutation(
    useTRPC().topUps.grant.mutationOptions({
      onSuccess: ({ amount }) => toast.success(`Added ${formatAmount(amount, unit)} to “${name}”.`),
      onError: (error) => toast.error(messageOf(error)),
      onSettled: useRefresh(),
    }),
  );
  return (
    <li className="grid items-center gap-x-6 gap-y-2.5 p-3 @3xl:grid-cols-[minmax(0,1fr)_minmax(0,1fr)_auto]">
      <div className="min-w-0 wrap-anywhere">
        <p className="flex flex-wrap items-center gap-x-2">
          <span className="font-medium">{requester}</span>
          {pausedRuns > 0 && <Badge tone="waiting">{formatCount(pausedRuns, "run")} paused</Badge>}
        </p>
        <p className="text-meta text-text-3">
          <span className="text-text-2">{name}</span> · {budgetSentence(standing)} ·{" "}
          <time dateTime={createdAt} title={formatDateTime(createdAt)}>
            {formatRelativeTime(createdAt)}
          </time>
        </p>
      </div>
      <BudgetMeter standing={standing} />
      <div className="flex flex-wrap justify-end gap-2">
        <Button onClick={() => onAnswer("decline")}>Decline</Button>
        <Button onClick={() => onAnswer("topUp")}>Other amount</Button>
        <Button
          variant="primary"
          loading={grant.isPending}
          onClick={() => grant.mutate({ budget: name, appealId: id, [unit]: suggested / scaleOf(unit) })}
        >
          Add {formatAmount(suggested, unit)}
        </Button>
      </div>
    </li>
  );
}
