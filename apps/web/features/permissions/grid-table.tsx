import { History, UserCheck } from "lucide-react";
import type { KeyboardEvent, ReactNode } from "react";
import { cn } from "@/ui/cn";
import { formatCount } from "@/ui/format";
import { setSearchParams } from "@/ui/search-params";
import { summarise } from "./cell-summary";
import { EffectLabel } from "./effect-label";
import type { Cell, Grid, RulesByName } from "./types";

const steps: Record<string, [number, number]> = {
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
};

/** The arrow keys move the selection, and the grid is one stop for Tab. */
function move(event: KeyboardEvent<HTMLElement>): void {
  const [step, from] = [steps[event.key], event.currentTarget.closest("td")];
  const row = from?.closest("tr");
  if (!step || !from || !row) return;
  event.preventDefault();
  const to = row
    .closest("table")
    ?.rows[row.rowIndex + step[0]]?.cells[from.cellIndex + step[1]]?.querySelector("button");
  to?.focus();
  to?.click();
}

interface GridTableProps {
  grid: Grid;
  rules: RulesByName;
  selected: Cell | undefined;
}

export function GridTable({ grid: { rows, columns }, rules, selected }: GridTableProps): ReactNode {
  const tabStop = selected ?? rows.items[0]?.cells[0];
  return (
    <div className="relative max-h-[max(50dvh,20rem)] scroll-pt-9 scroll-pl-(--tool) overflow-auto [--tool:9rem] @xl:[--tool:15rem]">
      <table
        aria-label="Verdicts by tool"
        className="w-full table-fixed border-separate border-spacing-0 text-left"
        style={{ minWidth: `calc(var(--tool) + ${columns.items.length * 13}rem)` }}
      >
        <thead className="sticky top-0 z-20 [&_th]:h-9 [&_th]:border-b [&_th]:bg-subtle [&_th]:px-3">
          <tr>
            <th scope="col" className="sticky left-0 w-(--tool) border-r font-normal text-meta text-text-3">
              Tool
            </th>
            {columns.items.map(({ name, members }) => (
              <th key={name} scope="col" title={name} className="truncate not-last:border-r font-medium">
                {name || "In no group"}{" "}
                <span className="ml-1 font-normal text-meta text-text-3">
                  {members !== undefined && formatCount(members, "person", "people")}
                </span>
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.items.map(({ tool, source, cells }) => (
            <tr key={tool} className="not-last:*:border-b">
              <th scope="row" className="sticky left-0 z-10 border-r bg-bg px-3 font-normal">
                <span className="flex items-baseline justify-between gap-2">
                  <code title={tool} className="truncate">
                    {tool}
                  </code>
                  <span className="shrink-0 @max-xl:hidden text-meta text-text-3">{source}</span>
                </span>
              </th>
              {columns.items.map(({ name, mayUseAgent }, index) => {
                const cell = cells[index];
                return (
                  <td key={name} className={cn("not-last:border-r p-0", !mayUseAgent && "bg-subtle")}>
                    <button
                      type="button"
                      tabIndex={cell === tabStop ? 0 : -1}
                      aria-pressed={cell === selected}
                      className="flex min-h-8 w-full flex-wrap items-center gap-x-1.5 rounded-sm px-3 py-1 text-left -outline-offset-2 hover:bg-selected/60 aria-pressed:bg-selected aria-pressed:ring-1 aria-pressed:ring-accent aria-pressed:ring-inset"
                      onClick={() => setSearchParams({ tool, of: name })}
                      onKeyDown={move}
                    >
                      {mayUseAgent ? (
                        cell && <CellFace cell={cell} rules={rules} />
                      ) : (
                        <span className="text-meta text-text-3">No access to this agent</span>
                      )}
                    </button>
                  </td>
                );
              })}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

function CellFace({ cell, rules }: { cell: Cell; rules: RulesByName }): ReactNode {
  const { effect, condition, rule, isSelfApproved } = summarise(cell, rules);
  return (
    <>
      <EffectLabel effect={effect} />
      {cell.narrower.length > 0 && (
        <span role="img" aria-label="Differs by agent or by member" className="-ml-1 text-text-3">
          *
        </span>
      )}
      {isSelfApproved && (
        <UserCheck role="img" aria-label="People approve their own calls" className="size-3.5 shrink-0 text-waiting" />
      )}
      {cell.isRemembered && (
        <History role="img" aria-label="Some answers are remembered" className="size-3.5 shrink-0 text-waiting" />
      )}
      {condition && (
        <span title={condition} className="truncate text-meta text-text-2">
          {condition}
        </span>
      )}
      <span title={rule ?? undefined} className="grow truncate text-right text-meta text-text-3">
        {rule ?? "No rule"}
      </span>
    </>
  );
}
