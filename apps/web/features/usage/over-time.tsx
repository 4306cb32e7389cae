import dynamic from "next/dynamic";
import type { ReactNode } from "react";
import { setSearchParams } from "@/ui/search-params";
import { Segmented } from "@/ui/segmented";
import { Skeleton } from "@/ui/states";
import { Section } from "./section";
import { Swatch, seriesOf } from "./series";
import { type Report, splitNames, type View } from "./view";

// Apart from the page's own code, which every screen fetches ahead for the link in the top bar.
const Chart = dynamic(() => import("./chart").then(({ Chart }) => Chart), {
  ssr: false,
  loading: () => <Skeleton className="h-full" />,
});

const units = [
  { value: "usd", label: "Dollars" },
  { value: "tokens", label: "Tokens" },
] as const;

export function OverTime({ report, view }: { report: Report; view: View }): ReactNode {
  const controls = (
    <>
      <Segmented
        label="Split by"
        className="h-7 max-sm:grow"
        value={view.by}
        options={view.offered.map((value) => ({ value, label: splitNames[value] }))}
        onChange={(by) => setSearchParams({ by })}
      />
      <Segmented
        label="Unit"
        className="h-7 max-sm:grow"
        value={view.unit}
        options={units}
        onChange={(unit) => setSearchParams({ unit })}
      />
    </>
  );
  return (
    <Section title={`${report.unit === "usd" ? "Spend" : "Tokens"} per ${report.interval}`} controls={controls}>
      <div className="flex flex-col gap-2 rounded-lg border p-3">
        <div className="h-52 sm:h-60">
          <Chart report={report} />
        </div>
        <ul aria-label="Legend" className="flex flex-wrap gap-x-4 gap-y-1 text-meta text-text-2">
          {seriesOf(report).map(({ name, color }) => (
            <li key={color} className="flex min-w-0 items-center gap-1.5">
              <Swatch color={color} />
              <span className="max-w-64 truncate">{name}</span>
            </li>
          ))}
        </ul>
        {report.by === "group" && (
          <p className="text-meta text-text-3">
            A person in two groups counts in both, so groups can add up to more than the total.
          </p>
        )}
      </div>
    </Section>
  );
}
