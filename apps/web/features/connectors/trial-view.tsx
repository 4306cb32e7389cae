import { indentJson } from "@roundtrip/harness/views";
import type { ReactNode } from "react";
import { Badge } from "@/ui/badge";
import { formatDuration } from "@/ui/format";
import type { Outputs } from "@/ui/trpc";

type Trial = Outputs["connectors"]["try"];

const block = "whitespace-pre-wrap rounded-md border bg-subtle px-3 py-2 font-mono text-meta leading-5 wrap-anywhere";

export function TrialRequest({ request: { method, url, headers, body } }: Pick<Trial, "request">): ReactNode {
  return (
    <section aria-label="Request" className="flex flex-col gap-1.5">
      <h3 className="font-medium">Request</h3>
      <pre className={block}>
        <span className="font-medium">{`${method} ${url}\n`}</span>
        <span className="text-text-3">
          {headers.map(([name, value]) => `${name}: ${value ?? "••••••••"}`).join("\n")}
        </span>
        {body && `\n\n${indentJson(body)}`}
      </pre>
    </section>
  );
}

function reveal(element: HTMLElement | null): void {
  element?.scrollIntoView({ block: "nearest" });
}

export function TrialResult({ result }: { result: NonNullable<Trial["result"]> }): ReactNode {
  const isUnknown = result.delivery === "unanswered";
  return (
    <section aria-label="Answer" className="flex flex-col gap-1.5">
      <div ref={reveal} role="status" className="flex scroll-mb-40 flex-wrap items-center gap-2">
        <h3 className="font-medium">What the model is told</h3>
        <Badge tone={isUnknown ? "waiting" : result.isError ? "wrong" : "environment"}>
          {isUnknown ? "Outcome unknown" : result.summary}
        </Badge>
        <span className="ml-auto text-meta text-text-3 tabular-nums">{formatDuration(result.durationMs)}</span>
      </div>
      <pre className={block}>{indentJson(result.text)}</pre>
      {result.isCut && <p className="text-meta text-text-3">This is only the start of the answer.</p>}
    </section>
  );
}
