import { useMutation, useQueryClient } from "@tanstack/react-query";
import { Check, Columns2, X } from "lucide-react";
import Link from "next/link";
import type { ReactNode } from "react";
import { Badge } from "@/ui/badge";
import { IconButton } from "@/ui/button";
import { formatCount, formatMicroUsd, formatRelativeTime } from "@/ui/format";
import { comparePath, runPath } from "@/ui/paths";
import { RemoveButton } from "@/ui/remove-button";
import { Spinner } from "@/ui/spinner";
import { type Outputs, useTRPC } from "@/ui/trpc";

type Report = Outputs["tests"]["list"];
type Test = Report["tests"][number];

const verdicts = {
  running: { word: "Running", tone: "neutral", icon: <Spinner /> },
  passed: { word: "Passed", tone: "neutral", icon: <Check aria-hidden /> },
  failed: { word: "Failed", tone: "wrong", icon: <X aria-hidden /> },
} as const;

export function TestCard({ test, rounds }: { test: Test; rounds: Report["rounds"] }): ReactNode {
  const trpc = useTRPC();
  const queryClient = useQueryClient();
  const removal = useMutation(
    trpc.tests.delete.mutationOptions({ onSuccess: () => queryClient.invalidateQueries(trpc.tests.pathFilter()) }),
  );
  const trials = rounds.flatMap(({ trials, ...round }) =>
    trials.filter(({ testId }) => testId === test.id).map((trial) => ({ ...trial, round })),
  );

  return (
    <section aria-label={test.name} className="rounded-lg border">
      <header className="flex items-start gap-3 px-4 py-3">
        <div className="min-w-0 flex-1 wrap-anywhere">
          <h3 className="font-medium">{test.name}</h3>
          {test.prompt !== test.name && <p className="line-clamp-2 text-text-2">{test.prompt}</p>}
          <p className="text-meta text-text-3">{expectedOf(test)}</p>
        </div>
        <RemoveButton
          label="Remove the test"
          name={test.name}
          description="Its copy of the history and the files goes, and so do its trials."
          removal={{ ...removal, mutate: () => removal.mutate({ testId: test.id }) }}
        />
      </header>
      <ol aria-label="Trials">
        {trials.map(({ runId, verdict, unmet, requestCount, costMicroUsd, round }, index) => {
          const { word, tone, icon } = verdicts[verdict];
          const before = trials[index + 1]?.runId;
          const other = before ?? test.sourceRunId;
          return (
            <li key={runId} className="border-t py-1.5 pr-3 pl-4">
              <div className="flex flex-wrap items-center gap-x-2.5">
                <Badge tone={tone} className="w-18">
                  {icon}
                  {word}
                </Badge>
                <Link
                  prefetch={false}
                  href={runPath(runId)}
                  className="min-w-0 flex-1 truncate underline-offset-3 hover:underline"
                >
                  {round.label}
                </Link>
                <span className="text-meta text-text-3 tabular-nums @max-lg:order-last @max-lg:basis-full">
                  {formatCount(requestCount, "request")} · {formatMicroUsd(costMicroUsd)} ·{" "}
                  {formatRelativeTime(round.startedAt)}
                </span>
                {other && (
                  <IconButton asChild label={before ? "Compare with the trial before" : "Compare with the saved run"}>
                    <Link prefetch={false} href={comparePath(other, runId)}>
                      <Columns2 />
                    </Link>
                  </IconButton>
                )}
              </div>
              {unmet.length > 0 && (
                <p className="pb-1 text-meta text-wrong wrap-anywhere @lg:pl-20.5">{unmet.join(" ")}</p>
              )}
            </li>
          );
        })}
      </ol>
    </section>
  );
}

function expectedOf({ expectations: { calls, notCalls, answer, requestsMax, usdMax } }: Test): string {
  const wishes = [
    calls.length > 0 && `calls ${calls.join(", ")}`,
    notCalls.length > 0 && `never calls ${notCalls.join(", ")}`,
    answer.length > 0 && `answers with ${answer.map((phrase) => `“${phrase}”`).join(", ")}`,
    requestsMax && `takes at most ${formatCount(requestsMax, "request")}`,
    usdMax !== undefined && `costs at most ${formatMicroUsd(usdMax * 1e6)}`,
  ];
  return `Passes if it ${wishes.filter(Boolean).join("; ") || "comes to an answer"}.`;
}
