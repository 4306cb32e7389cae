import { type ReactNode, useState } from "react";
import { Badge } from "@/ui/badge";
import { Button } from "@/ui/button";
import { cn } from "@/ui/cn";
import { Input } from "@/ui/field";
import { formatTokens } from "@/ui/format";
import { limits } from "@/ui/limits";
import { Table } from "@/ui/table";
import { Section } from "./section";
import { colorOf, Swatch } from "./series";
import { drillDown, type Report, splitNames, type View } from "./view";
import { amountOf, formatShare, formatSum } from "./words";

export function Ranking({ report, view }: { report: Report; view: View }): ReactNode {
  const { by, count, items } = report;
  const [search, setSearch] = useState("");
  const [showsAll, setShowsAll] = useState(false);
  const found = items.filter(({ name }) => name.toLowerCase().includes(search.trim().toLowerCase()));
  const shown = showsAll ? found : found.slice(0, limits.usageRowsShown);
  const finder = (count > limits.usageRowsShown || search !== "") && (
    <Input
      type="search"
      aria-label={`Find a ${by}`}
      placeholder={`Find among ${formatTokens(items.length)}`}
      className="h-7 sm:w-48"
      value={search}
      onChange={({ target }) => setSearch(target.value)}
    />
  );
  const head = (
    <>
      <th>{splitNames[by]}</th>
      <th className="w-22 text-right max-sm:hidden">Requests</th>
      <th className="w-20 text-right">Tokens</th>
      <th className="w-26 text-right">Spend</th>
      <th className="w-30 text-right max-sm:hidden">Share</th>
    </>
  );
  return (
    <Section title={`By ${by}`} controls={finder}>
      <Table label={`Usage by ${by}`} head={head}>
        {shown.map((item) => (
          <Row key={item.name} report={report} item={item} onChoose={() => drillDown(view, by, item.name)} />
        ))}
        {shown.length === 0 && (
          <tr>
            <td className="text-text-3">No name has that in it.</td>
          </tr>
        )}
      </Table>
      {found.length > limits.usageRowsShown && (
        <Button variant="ghost" onClick={() => setShowsAll(!showsAll)}>
          {showsAll ? "Show fewer" : `Show all ${formatTokens(found.length)}`}
        </Button>
      )}
      {count > items.length && (
        <p className="text-meta text-text-3">
          These are the first {formatTokens(items.length)} of {formatTokens(count)}. The export has all of them.
        </p>
      )}
    </Section>
  );
}

function Row({
  report,
  item,
  onChoose,
}: {
  report: Report;
  item: Report["items"][number];
  onChoose(): void;
}): ReactNode {
  const color = colorOf(report, report.items.indexOf(item));
  const [part, whole] = [amountOf(item, report.unit), amountOf(report.totals, report.unit)];
  return (
    <tr className="relative hover:bg-subtle">
      <th scope="row" className="font-normal">
        <button
          type="button"
          title={`Show only ${item.name}`}
          onClick={onChoose}
          className="flex w-full items-center gap-2 rounded-sm after:absolute after:inset-0"
        >
          <Swatch color={color} />
          <span className="truncate">{item.name}</span>
          {report.by === "model" && item.unpricedRequests === item.requests && <Badge>No price</Badge>}
        </button>
      </th>
      <td className="text-right text-text-2 max-sm:hidden">{formatTokens(item.requests)}</td>
      {(["tokens", "usd"] as const).map((unit) => (
        <td key={unit} className={cn("text-right", unit === report.unit ? "font-medium" : "text-text-2")}>
          {formatSum(amountOf(item, unit), unit)}
        </td>
      ))}
      <td className="max-sm:hidden">
        <div className="flex items-center gap-1 text-text-2">
          <span aria-hidden className="h-1.5 grow overflow-hidden rounded-full bg-selected">
            <span className="block h-full" style={{ width: `${(100 * part) / (whole || 1)}%`, background: color }} />
          </span>
          <span className="w-9 text-right">{formatShare(part, whole)}</span>
        </div>
      </td>
    </tr>
  );
}
