import { Minus, Check as Tick } from "lucide-react";
import type { ReactNode } from "react";
import { Badge } from "@/ui/badge";
import { formatDateTime, formatMicroUsd, formatRelativeTime } from "@/ui/format";
import { Notice } from "@/ui/notice";
import type { ProviderModel } from "./connection";

type Check = NonNullable<ProviderModel["check"]>;
type Ability = keyof Check["abilities"];

const words: [Ability, yes: string, no: string][] = [
  ["answers", "Streams", "No answer"],
  ["calls", "Calls tools", "No tool calls"],
  ["parallelCalls", "Several calls at once", "One call at a time"],
  ["results", "Reads results", "Does not read results"],
  ["pictures", "Sees pictures", "No pictures"],
  ["reasoning", "Shows reasoning", "No reasoning shown"],
  ["usage", "Reports usage", "Usage is estimated"],
];

export function CheckReport({ check }: { check: Check }): ReactNode {
  const { id, at, abilities, problem, requests, costMicroUsd } = check;
  return (
    <div role="status" aria-label="Check" className="flex flex-col gap-2">
      {problem && <Notice tone="wrong">{problem}</Notice>}
      <div className="flex flex-wrap gap-1.5 empty:hidden">
        {words.map(
          ([ability, yes, no]) =>
            abilities[ability] !== undefined && (
              <Badge key={ability} tone={abilities[ability] ? "environment" : "neutral"}>
                {abilities[ability] ? <Tick aria-hidden /> : <Minus aria-hidden />}
                {abilities[ability] ? yes : no}
              </Badge>
            ),
        )}
      </div>
      <p className="text-meta text-text-3">
        Checked{" "}
        <time dateTime={at} title={formatDateTime(at)}>
          {formatRelativeTime(at)}
        </time>
        {costMicroUsd ? `, for ${formatMicroUsd(costMicroUsd)}` : ""}
        {Array.from({ length: requests }, (_, index) => index + 1).map((n) => (
          <span key={n}>
            {" · "}
            <a
              href={`/api/v1/model-checks/${id}/requests/${n}/body`}
              download={`check-${n}.json`}
              className="underline underline-offset-2 hover:text-text"
            >
              Request {n}
            </a>
          </span>
        ))}
      </p>
    </div>
  );
}
