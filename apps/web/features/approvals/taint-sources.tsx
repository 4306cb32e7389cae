import type { Source, Taint } from "@roundtrip/harness/journal";
import { ShieldAlert } from "lucide-react";
import { type ReactNode, useState } from "react";
import { formatCount } from "@/ui/format";
import { limits } from "./limits";

const routes: Record<NonNullable<Source["via"]>, string> = {
  subagent: "in a subagent",
  parent: "in the parent thread",
  schedule: "in an earlier run",
};

interface TaintSourcesProps {
  taint: Taint;
  isAddressUnsupplied: boolean;
}

/** Who else may have had a hand in a call, the latest first. No address is a link: it may lead to a hostile page. */
export function TaintSources({ taint: { sources, unnamed }, isAddressUnsupplied }: TaintSourcesProps): ReactNode {
  const [showsAll, setShowsAll] = useState(false);
  const shown = sources.toReversed().slice(0, showsAll ? undefined : limits.sourcesShownMax);
  const folded = sources.length - shown.length;
  return (
    <div className="mt-1 flex gap-1.5 text-meta/5">
      <ShieldAlert aria-hidden className="mt-0.75 size-3.5 shrink-0 text-waiting" />
      <div className="flex min-w-0 flex-col items-start">
        {isAddressUnsupplied && <p className="text-waiting">No person or page gave this address word for word.</p>}
        <p className="text-waiting">This thread holds untrusted content from:</p>
        <ul aria-label="Sources of untrusted content" className="max-w-full">
          {shown.map((source) => (
            <SourceLine key={`${source.tool} ${source.address ?? source.host}`} {...source} />
          ))}
        </ul>
        {folded > 0 && (
          <button type="button" onClick={() => setShowsAll(true)} className="text-text-2 underline underline-offset-2">
            Show {folded} more
          </button>
        )}
        {folded === 0 && unnamed > 0 && <p className="text-text-3">and {formatCount(unnamed, "other source")}</p>}
      </div>
    </div>
  );
}

function SourceLine({ tool, host, address, via }: Source): ReactNode {
  const url = address === undefined ? null : URL.parse(address);
  const page = url ? url.pathname.replace(/^\/$/, "") + url.search : "";
  return (
    <li title={address} className="flex flex-wrap gap-x-1.5">
      {/* The host is never cut short: its end says whose it is. */}
      <span className="flex min-w-0 max-w-full font-mono">
        <span className="max-w-full shrink-0 font-medium">{host ?? tool}</span>
        <span className="truncate text-text-2">{page}</span>
      </span>{" "}
      <span className="text-text-3">{[host && `by ${tool}`, via && routes[via]].filter(Boolean).join(", ")}</span>
    </li>
  );
}
