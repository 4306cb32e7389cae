import { type PendingRetry, pendingRetryOf, type RunView, type ThreadView } from "@roundtrip/harness/views";
import { Play } from "lucide-react";
import Link from "next/link";
import { type ReactNode, useState } from "react";
import { usePerson } from "@/features/shell/person";
import { Button } from "@/ui/button";
import { formatCount, formatDuration } from "@/ui/format";
import { Notice } from "@/ui/notice";
import { Spinner } from "@/ui/spinner";
import { BudgetPause } from "../budget/budget-pause";
import { HoldWait } from "../budget/hold-wait";
import { limits } from "../limits";
import { useThread } from "../thread-context";
import { type Capacity, useCapacity } from "../use-capacity";
import { useNow } from "../use-now";
import { useRunAction } from "../use-run-action";
import { StopRun } from "./stop-run";

interface RunProgressProps {
  run: RunView;
  /** Changes with every sign of life, down to a word of a reply. */
  view: ThreadView;
}

/** What an unfinished run is doing or waiting for. A wait for approval has its card instead. */
export function RunProgress({ run, view }: RunProgressProps): ReactNode {
  const { mayContinue, nameOf } = useThread();
  if (run.status === "paused")
    return run.shortage ? <BudgetPause run={run} shortage={run.shortage} /> : <Paused run={run} />;
  const waiting = run.reason === "hold" && <HoldWait run={run} />;
  const working = run.status !== "waiting" || run.stopping ? <Working run={run} view={view} /> : waiting;
  // One's own run has its Stop in the composer.
  if (mayContinue(run)) return working;
  return (
    <>
      {working}
      <div className="flex min-h-6 items-center gap-2 text-meta text-text-3 [p+&]:-mt-3">
        <p className="wrap-anywhere">This run acts for {nameOf(run.person)}, with their permissions.</p>
        <StopRun run={run} size="sm">
          Stop their run
        </StopRun>
      </div>
    </>
  );
}

function Working({ run, view }: RunProgressProps): ReactNode {
  const capacity = useCapacity(view);
  const { isMe } = useThread();
  if (capacity?.workers === 0 && !run.stopping) return <NoWorker />;
  const retry = pendingRetryOf(run);
  if (retry && !run.stopping) return <Retrying key={retry.at} retry={retry} />;
  const last = run.requests.at(-1);
  const since = last && !last.outcome ? last.started.at : Math.max(last?.outcome?.at ?? 0, run.workingSince ?? 0);
  return (
    <p className="flex items-center gap-1.5 text-meta text-text-3">
      <Spinner className="size-3 shrink-0" />
      {activityOf(run, isMe(run.person) ? capacity : null)}
      <Elapsed key={since} since={since} />
    </p>
  );
}

function activityOf(run: RunView, capacity: Capacity | null): string {
  if (run.stopping) return "Stopping…";
  if (run.status === "queued" && capacity && capacity.queued > 0 && capacity.running >= capacity.runsMax) {
    return `Queued behind your other runs. You can have ${formatCount(capacity.runsMax, "run")} at work at once.`;
  }
  if (run.status === "queued") return "Waiting for a worker…";
  if (run.delay === "slots") return "Waiting for the provider, which is busy with other requests…";
  if (run.delay === "rate") return "Waiting for the provider, which asked Roundtrip to slow down…";
  const last = run.requests.at(-1);
  return last && !last.outcome && !last.started.purpose
    ? `Request ${last.started.request} is with the model…`
    : "Working…";
}

function NoWorker(): ReactNode {
  return (
    <Notice tone="waiting">
      <span className="font-medium">No worker is running.</span> This run is saved, and goes on by itself when one
      starts. If this lasts, tell your admin.
    </Notice>
  );
}

function Elapsed({ since }: { since: number }): ReactNode {
  // The browser's clock may lag the server's, but what is on screen has already begun.
  const [start] = useState(() => Math.min(since, Date.now()));
  const seconds = Math.floor((useNow(limits.countdownTickMs) - start) / 1000);
  if (seconds < 1) return null;
  return (
    <span role="timer" className="shrink-0 tabular-nums">
      {seconds < 60 ? `${seconds} s` : formatDuration(seconds * 1000)}
    </span>
  );
}

function Retrying({ retry }: { retry: PendingRetry }): ReactNode {
  // The browser's clock may lag the server's, but the wait is never longer than the one announced.
  const [dueAt] = useState(() => Math.min(retry.at, Date.now() + retry.inMs));
  const seconds = Math.ceil((dueAt - useNow(limits.countdownTickMs)) / 1000);
  return (
    <Notice>
      {retry.reason}{" "}
      <span aria-live="off" className="font-medium tabular-nums">
        {seconds > 0 ? `Trying again in ${seconds} s.` : "Trying again…"}
      </span>
    </Notice>
  );
}

function Paused({ run }: { run: RunView }): ReactNode {
  const resume = useRunAction("resume");
  const { mayStop, mayContinue, isMe, nameOf } = useThread();
  const isAdmin = usePerson().role === "admin";
  // The limit is below the cost of one request, so granting it afresh changes nothing.
  const isStuck = (run.reason === "usd" || run.reason === "tokens") && run.requests.length === 0;
  const actions = mayStop(run) && (
    <>
      <StopRun run={run}>Stop</StopRun>
      {isStuck && isAdmin && (
        <Button asChild>
          <Link href="/admin/budgets">See the limits</Link>
        </Button>
      )}
      {mayContinue(run) && (
        <Button
          variant={isStuck ? "secondary" : "primary"}
          loading={resume.isPending}
          onClick={() => resume.mutate(run.id)}
        >
          <Play />
          Continue
        </Button>
      )}
    </>
  );
  return (
    <Notice tone="waiting" action={actions}>
      <span className="font-medium">Paused.</span> {run.message}
      {!isMe(run.person) && ` Only ${nameOf(run.person)} can continue it.`}
    </Notice>
  );
}
