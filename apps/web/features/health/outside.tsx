import Link from "next/link";
import type { ReactNode } from "react";
import { Badge, type Tone } from "@/ui/badge";
import { Section } from "@/ui/form-parts";
import { formatCount } from "@/ui/format";
import type { Outputs } from "@/ui/trpc";

type Health = Outputs["health"];
type Standing = [Tone, string];

const hint = "From the record of the last hour. This page contacts none of them.";

export function Providers({ providers }: Pick<Health, "providers">): ReactNode {
  if (providers.length === 0) return null;
  return (
    <Rows title="Providers">
      {providers.map((provider) => {
        const { name, problem, requests, failedRuns, lastFailedRunId } = provider;
        return (
          <Row key={name} {...{ name, problem }} href="/admin/providers" standing={providerStanding(provider)}>
            {formatCount(requests, "request")}
            {lastFailedRunId && (
              <>
                , {formatCount(failedRuns, "failed run")}.{" "}
                <Link className="underline" href={`/runs/${lastFailedRunId}`}>
                  See the latest
                </Link>
              </>
            )}
          </Row>
        );
      })}
    </Rows>
  );
}

function providerStanding({ problem, isResting, requests, failedRuns }: Health["providers"][number]): Standing {
  if (problem) return ["wrong", "Unusable"];
  if (isResting) return ["waiting", "Rate-limited"];
  if (failedRuns > 0) return ["waiting", "Errors"];
  return requests > 0 ? ["environment", "Working"] : ["neutral", "Idle"];
}

export function Connectors({ connectors }: Pick<Health, "connectors">): ReactNode {
  if (connectors.length === 0) return null;
  return (
    <Rows title="Connectors">
      {connectors.map((connector) => {
        const { name, problem, calls, failedCalls, toolsToReview } = connector;
        const href = `/admin/connectors?${new URLSearchParams({ connector: name })}`;
        return (
          <Row key={name} {...{ name, problem, href }} standing={connectorStanding(connector)}>
            {formatCount(calls, "call")}
            {failedCalls > 0 && `, of which ${failedCalls} failed`}
            {toolsToReview > 0 && `, and ${formatCount(toolsToReview, "tool")} to review`}
          </Row>
        );
      })}
    </Rows>
  );
}

function connectorStanding({ problem, calls, failedCalls, toolsToReview }: Health["connectors"][number]): Standing {
  if (problem) return ["wrong", "Unusable"];
  if (failedCalls > 0) return ["waiting", "Errors"];
  if (toolsToReview > 0) return ["waiting", "Needs review"];
  return calls > 0 ? ["environment", "Working"] : ["neutral", "Idle"];
}

function Rows({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <Section {...{ title, hint }}>
      <ul className="divide-y rounded-lg border">{children}</ul>
    </Section>
  );
}

interface RowProps {
  name: string;
  href: string;
  standing: Standing;
  problem: string | null;
  children: ReactNode;
}

function Row({ name, href, standing: [tone, label], problem, children }: RowProps): ReactNode {
  return (
    <li className="flex flex-col gap-0.5 px-4 py-2.5">
      <div className="flex items-center justify-between gap-3">
        <Link className="truncate font-medium hover:underline" href={href}>
          {name}
        </Link>
        <Badge tone={tone}>{label}</Badge>
      </div>
      <p className="text-text-3 wrap-anywhere">{problem ?? children}</p>
    </li>
  );
}
