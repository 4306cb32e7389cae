import type { Shortage } from "@roundtrip/harness/journal";
import type { RunView } from "@roundtrip/harness/views";
import { Pause } from "lucide-react";
import Link from "next/link";
import type { ReactNode } from "react";
import { BudgetBar } from "@/features/budgets/meter";
import { formatAmount, formatFigure, formatZonedTime } from "@/features/budgets/words";
import { usePerson } from "@/features/shell/person";
import { AppealState, Ask } from "@/features/top-ups/ask-button";
import { TopUpButton } from "@/features/top-ups/top-up-button";
import { Button } from "@/ui/button";
import { StopRun } from "../conversation/stop-run";
import { useThread } from "../thread-context";

interface BudgetPauseProps {
  run: RunView;
  shortage: Shortage;
}

/** It has no Continue: the run goes on by itself as soon as it can. */
export function BudgetPause({ run, shortage }: BudgetPauseProps): ReactNode {
  const { isMe, mayStop } = useThread();
  const isAdmin = usePerson().role === "admin";
  const { budget, needs, others } = shortage;
  const mayAsk = needs !== null && isMe(run.person) && !isAdmin;
  return (
    <section
      aria-label="Paused by a budget"
      className="overflow-hidden rounded-lg border border-waiting/40 wrap-anywhere"
    >
      <p role="status" className="flex gap-2 bg-waiting-soft px-3 py-2 font-medium text-waiting">
        <Pause aria-hidden className="mt-0.75 size-3.5 shrink-0" />
        {needs === null ? "Paused: the model has no price" : `Paused: not enough is left in the budget “${budget}”`}
      </p>
      <div className="flex flex-col gap-3 p-3">
        {needs === null ? <p>{run.message}</p> : <Figures shortage={shortage} needs={needs} />}
        {needs !== null && others.length > 0 && (
          <p>Too little is also left in {others.map((name) => `“${name}”`).join(", ")}.</p>
        )}
        <p className="text-text-2">Nothing is lost. The run goes on by itself {outlookOf(shortage)}.</p>
        {mayAsk && <AppealState budget={budget} className="font-medium" />}
        {mayStop(run) && (
          <div className="flex flex-wrap justify-end gap-2">
            <StopRun run={run}>Stop</StopRun>
            {mayAsk && <Ask budget={budget} others={others} variant="primary" />}
            {isAdmin && <Remedy run={run} shortage={shortage} />}
          </div>
        )}
      </div>
    </section>
  );
}

function outlookOf({ needs, roomAt, others }: Shortage): string {
  if (needs === null) return "once the model has a price";
  const remedy = `an admin adds to ${others.length > 0 ? "each of these budgets" : "the budget"}`;
  if (roomAt === null) return `once ${remedy}, since the request needs more than a fresh window would hold`;
  return `then, or as soon as ${remedy}`;
}

function Figures({ shortage, needs }: { shortage: Shortage; needs: number }): ReactNode {
  const { budget: name, unit, limit, spent, roomAt, isShared } = shortage;
  const left = Math.max(0, limit - spent);
  const figures = [
    [isShared ? "Spent together" : "Spent", `${formatFigure(spent, unit)} of ${formatAmount(limit, unit)}`],
    ["Unspent", formatAmount(left, unit, "down")],
    ["Next request needs", formatAmount(needs, unit, "up")],
    ["Room again", roomAt === null ? "Not by itself" : formatZonedTime(roomAt)],
  ];
  return (
    <>
      <BudgetBar standing={{ name, unit, limit, spent, left, held: 0, toppedUp: 0 }} />
      <dl className="grid grid-cols-2 gap-x-6 gap-y-2 tabular-nums sm:flex sm:flex-wrap sm:justify-between">
        {figures.map(([term, figure]) => (
          <div key={term}>
            <dt className="text-meta text-text-3">{term}</dt>
            <dd className="font-medium">{figure}</dd>
          </div>
        ))}
      </dl>
    </>
  );
}

function Remedy({ run, shortage: { budget, needs } }: BudgetPauseProps): ReactNode {
  if (needs === null) {
    return (
      <Button asChild variant="primary">
        <Link href="/admin/prices">Set a price</Link>
      </Button>
    );
  }
  // Where the budget is shared, the service finds the account that this person spends from.
  return <TopUpButton standing={{ name: budget, account: `person:${run.person}` }} size="md" variant="primary" />;
}
