import { type RequestView, sizeOf } from "@roundtrip/harness/views";
import { Braces, ScanSearch } from "lucide-react";
import Link from "next/link";
import { type ReactNode, useState } from "react";
import { Button } from "@/ui/button";
import { formatBytes, formatDuration } from "@/ui/format";
import { runPath } from "@/ui/paths";
import { CostBreakdown } from "./cost-breakdown";
import { MakeupTable } from "./makeup";
import { RequestViewer } from "./request-viewer";

type Fact = [label: string, value: string | undefined];

export function RequestDetail({ request }: { request: RequestView }): ReactNode {
  const [isViewing, setIsViewing] = useState(false);
  const { started, outcome } = request;
  return (
    <div className="flex flex-col gap-2.5 border-t py-3 pr-4 pl-8.5">
      {outcome?.type === "request.failed" && outcome.failure.kind !== "stopped" && (
        <p className="text-wrong wrap-anywhere">{outcome.failure.message}</p>
      )}
      <Button onClick={() => setIsViewing(true)}>
        <Braces />
        View exact bytes
        <span className="font-normal text-text-3">{formatBytes(started.bytes)}</span>
      </Button>
      <Button asChild>
        <Link href={runPath(started.runId, { request: started.request })}>
          <ScanSearch />
          Open in the inspector
        </Link>
      </Button>
      <MakeupTable size={sizeOf(request)} />
      <div className="border-t pt-2.5">
        <CostBreakdown requests={[request]} />
      </div>
      <Facts facts={exchangeFacts(request)} />
      {isViewing && <RequestViewer request={request} onClose={() => setIsViewing(false)} />}
    </div>
  );
}

function exchangeFacts({ started, outcome }: RequestView): Fact[] {
  const stopReason = outcome?.type === "request.replied" ? outcome.stopReason : undefined;
  return [
    ["Model", started.model],
    ["Moved by budget", started.movedBy],
    ["Messages", `${started.messages}`],
    ["Status", [outcome?.httpStatus, stopReason].filter(Boolean).join(" · ")],
    ["First byte", outcome?.firstByteMs === undefined ? undefined : formatDuration(outcome.firstByteMs)],
    ["Provider's id", outcome?.providerRequestId],
  ];
}

function Facts({ facts }: { facts: Fact[] }): ReactNode {
  return (
    <dl className="border-t pt-2.5">
      {facts
        .filter(([, value]) => value)
        .map(([label, value]) => (
          <div key={label} className="flex justify-between gap-3 py-px">
            <dt className="shrink-0 text-text-3">{label}</dt>
            <dd title={value} className="truncate text-text-2">
              {value}
            </dd>
          </div>
        ))}
    </dl>
  );
}
