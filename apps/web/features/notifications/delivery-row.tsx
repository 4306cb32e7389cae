import { useMutation } from "@tanstack/react-query";
import { Mail, Webhook } from "lucide-react";
import type { ReactNode } from "react";
import { toast } from "sonner";
import { Badge, type Tone } from "@/ui/badge";
import { Button } from "@/ui/button";
import { cn } from "@/ui/cn";
import { messageOf } from "@/ui/errors";
import { formatCount, formatDateTime, formatRelativeTime } from "@/ui/format";
import { type Outputs, useTRPC } from "@/ui/trpc";
import { useRefresh } from "./use-refresh";

export type Delivery = Outputs["notifications"]["deliveries"]["items"][number];

export const statuses: Record<Delivery["status"], { label: string; tone: Tone }> = {
  pending: { label: "Waiting", tone: "waiting" },
  sent: { label: "Sent", tone: "environment" },
  failed: { label: "Given up", tone: "wrong" },
  skipped: { label: "Not needed", tone: "neutral" },
};

const events: Record<Delivery["event"], string> = {
  "approval.requested": "Approval needed",
  "approval.reminded": "Reminder",
  "approval.approved": "Approved",
  "approval.denied": "Denied",
  "approval.expired": "Expired",
  "approval.withdrawn": "Withdrawn",
  "budget.nearly_spent": "Budget nearly spent",
  "budget.used_up": "Budget used up",
  "appeal.made": "More asked for",
  "appeal.granted": "Topped up",
  "appeal.declined": "Top-up declined",
  "schedule.done": "Answer ready",
  "schedule.paused": "Schedule paused",
  "schedule.failed": "Schedule failed",
  test: "Test",
};

export function DeliveryRow({ delivery }: { delivery: Delivery }): ReactNode {
  const { id, channel, recipient, event, about, status, attempts, problem, createdAt, nextAttemptAt } = delivery;
  const Icon = channel === "mail" ? Mail : Webhook;
  return (
    <li className="flex gap-2.5 px-3 py-2">
      <Icon aria-hidden className="mt-0.75 size-3.5 shrink-0 text-text-3" />
      <div className="min-w-0 flex-1 wrap-anywhere">
        <p>
          <span className="font-medium">{events[event]}</span>{" "}
          {about && <span className="font-mono text-meta text-text-2">{about}</span>}
        </p>
        <p className="text-meta text-text-3">
          {recipient ?? "Webhook"} ·{" "}
          <time dateTime={createdAt} title={formatDateTime(createdAt)}>
            {formatRelativeTime(createdAt)}
          </time>
          {attempts > 1 && status !== "skipped" && ` · ${formatCount(attempts, "attempt")}`}
          {nextAttemptAt && ` · next try ${formatDateTime(nextAttemptAt)}`}
        </p>
        {problem && <p className={cn("text-meta", status === "skipped" ? "text-text-3" : "text-wrong")}>{problem}</p>}
      </div>
      <div className="flex shrink-0 flex-col items-end gap-1.5">
        <Badge tone={statuses[status].tone}>{statuses[status].label}</Badge>
        {status === "failed" && event !== "test" && <Retry deliveryId={id} />}
      </div>
    </li>
  );
}

function Retry({ deliveryId }: { deliveryId: string }): ReactNode {
  const retry = useMutation(
    useTRPC().notifications.retry.mutationOptions({
      onError: (error) => toast.error(messageOf(error)),
      onSettled: useRefresh(),
    }),
  );
  return (
    <Button size="sm" loading={retry.isPending} onClick={() => retry.mutate({ deliveryId })}>
      Try again
    </Button>
  );
}
