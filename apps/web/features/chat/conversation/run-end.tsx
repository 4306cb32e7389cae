import { answerOf, makesDifference, type RunView, totalsOf, totalsOfRuns } from "@roundtrip/harness/views";
import { RefreshCw, ScanSearch } from "lucide-react";
import Link from "next/link";
import { useParams } from "next/navigation";
import { Fragment, type ReactNode } from "react";
import { toast } from "sonner";
import { firstRequestAfter, useFork } from "@/features/forks/use-fork";
import { Thumbs } from "@/features/runs/thumbs";
import { Button, IconButton } from "@/ui/button";
import { CopyButton } from "@/ui/copy-button";
import { messageOf } from "@/ui/errors";
import { formatCount, formatDuration } from "@/ui/format";
import { runPath } from "@/ui/paths";
import { formatCost, formatSaving, isNotional } from "../cost";
import { requestKey, setPanelState } from "../panel-state";
import { RunStatusLabel } from "../run-status";
import { useThread } from "../thread-context";
import { Actions } from "./actions";
import { Failure } from "./failure";
import { FileChips } from "./file-chips";

const stopCauses = {
  deactivated: "This run was stopped because its person was deactivated.",
  "shut-out": "This run was stopped because its person can no longer join the thread.",
  restored:
    "This run was stopped because Roundtrip was restored from a backup. It may have done more than is shown here.",
} as const;

export function RunEnd({ run, isLatest }: { run: RunView; isLatest: boolean }): ReactNode {
  const answer = answerOf(run);
  // What the run delivers comes first. The rest of a long result is the harness's own file.
  const files = run.files
    .filter((change) => makesDifference(change) && !change.path.startsWith(".results/"))
    .sort((a, b) => Number(a.sha256 === null) - Number(b.sha256 === null));
  const { id: threadId } = useParams<{ id: string }>();
  return (
    <div className="flex flex-col gap-2">
      {run.actions.length > 0 && <Actions actions={run.actions} />}
      {files.length > 0 && <FileChips label="Files this run changed" changes={files} runId={run.id} />}
      {run.status === "failed" && <Failure run={run} isLatest={isLatest} />}
      {run.stopCause && <p className="text-text-2">{stopCauses[run.stopCause]}</p>}
      <div className="flex min-h-6 items-center gap-3 first:-mt-3">
        {run.status === "stopped" && (
          <span className="shrink-0">
            <RunStatusLabel status="stopped" />
          </span>
        )}
        <Figures run={run} />
        <div className="ml-auto flex shrink-0 items-center">
          <Button asChild variant="ghost" size="sm">
            <Link href={runPath(run.id)} prefetch={false}>
              <ScanSearch />
              <span className="max-sm:sr-only">Inspect</span>
            </Link>
          </Button>
          {!run.inherited && run.purpose !== "compaction" && <Thumbs threadId={threadId} runId={run.id} />}
          <Regenerate run={run} />
          {answer.trim() && <CopyButton text={answer} label="Copy answer" />}
        </div>
      </div>
    </div>
  );
}

function Regenerate({ run }: { run: RunView }): ReactNode {
  const fork = useFork();
  const from = useThread().canWrite && firstRequestAfter([run], run.id, run.messageSeq);
  if (!from) return null;
  return (
    <IconButton
      size="sm"
      label="Regenerate in a fork"
      loading={fork.isPending}
      onClick={() => fork.start(from, (error) => toast.error(messageOf(error)))}
    >
      <RefreshCw />
    </IconButton>
  );
}

function Figures({ run }: { run: RunView }): ReactNode {
  const last = run.requests.at(-1);
  if (!last) return null;
  const totals = run.inherited ? totalsOf(run.requests) : totalsOfRuns([run]);
  const figures = [
    formatCount(totals.requests, "request"),
    formatCount(totals.tokens, "token"),
    isNotional(run) ? `${formatCost(totals)} notional` : formatCost(totals),
    formatDuration(run.workedMs),
    formatSaving(totals),
  ];
  return (
    <button
      type="button"
      title="Show these requests"
      onClick={() => setPanelState({ panel: "requests", request: requestKey(last.started) })}
      className="rounded-sm text-left text-meta text-text-3 tabular-nums underline-offset-3 hover:text-text hover:underline"
    >
      {figures.filter(Boolean).map((figure, index) => (
        <Fragment key={figure}>
          {index > 0 && " · "}
          <span className="whitespace-nowrap">{figure}</span>
        </Fragment>
      ))}
    </button>
  );
}
