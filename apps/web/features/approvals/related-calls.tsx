import { revealHidden } from "@roundtrip/harness/views";
import { Check, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { usePerson } from "@/features/shell/person";
import { Badge } from "@/ui/badge";
import { cn } from "@/ui/cn";
import { formatCount, formatDateTime, formatRelativeTime } from "@/ui/format";
import type { Background } from "./queries";
import { fateOf } from "./words";

type Related = Background["related"];

function spelled(values: Related["ids"]): string {
  return revealHidden(values.map(({ name, value }) => `${name}: ${JSON.stringify(value)}`).join(", "));
}

/** Other calls of the tool about the same thing. One that took effect, or still may, turns the list into a warning. */
export function RelatedCalls({ tool, related: { ids, calls, total } }: { tool: string; related: Related }): ReactNode {
  if (calls.length === 0) {
    if (ids.length === 0) return null;
    return (
      <p className="flex gap-2 text-meta/5 text-text-3">
        <Check aria-hidden className="mt-0.75 size-3.5 shrink-0" />
        <span className="min-w-0 wrap-anywhere">
          No other recent {tool} call has <span className="font-mono">{spelled(ids)}</span>.
        </span>
      </p>
    );
  }
  const isWarning = calls.some((call) => fateOf(call).counts);
  return (
    <section
      aria-label="Related calls"
      className={cn("overflow-hidden rounded-md border", isWarning && "border-wrong/35")}
    >
      <h3
        className={cn(
          "flex gap-2 px-2.5 py-1.5 font-medium wrap-anywhere",
          isWarning ? "bg-wrong-soft text-wrong" : "bg-subtle",
        )}
      >
        {isWarning && <TriangleAlert aria-hidden className="mt-0.75 size-3.5 shrink-0" />}
        {formatCount(total, `other ${tool} call`)}
        {!calls.some(({ isDoubted }) => isDoubted) && " with the same ids"}
        {total > calls.length && `, of which the ${calls.length} that matter most are shown`}
      </h3>
      <ul>
        {calls.map((call, index) => (
          <RelatedCall key={index} call={call} />
        ))}
      </ul>
    </section>
  );
}

function RelatedCall({ call }: { call: Related["calls"][number] }): ReactNode {
  const { at, requester, values, isIdentical, isDoubted } = call;
  const { word, counts } = fateOf(call);
  const who = requester === usePerson().email ? "you" : (requester ?? "someone else");
  return (
    <li className="flex items-start gap-3 border-t px-2.5 py-1.5 text-meta/5">
      <div className="min-w-0 flex-1 wrap-anywhere">
        <p className="font-mono">{spelled(values)}</p>
        <p className="text-text-3">
          For {who},{" "}
          <time dateTime={at} title={formatDateTime(at)}>
            {formatRelativeTime(at)}
          </time>
          {isIdentical && " · the very same arguments"}
          {isDoubted && " · the reason for this ask"}
        </p>
      </div>
      <Badge tone={counts ? "wrong" : "neutral"}>{word}</Badge>
    </li>
  );
}
