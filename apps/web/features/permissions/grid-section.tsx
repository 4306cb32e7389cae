import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { FlaskConical, History, Info, UserCheck } from "lucide-react";
import { useSearchParams } from "next/navigation";
import type { ReactNode } from "react";
import { Button } from "@/ui/button";
import { Select } from "@/ui/field";
import { limits } from "@/ui/limits";
import { setSearchParams } from "@/ui/search-params";
import { Segmented } from "@/ui/segmented";
import { EmptyState, ErrorState, ListSkeleton } from "@/ui/states";
import { useTRPC } from "@/ui/trpc";
import { useSettled } from "@/ui/use-settled";
import { CellSentence } from "./cell-sentence";
import { GridTable } from "./grid-table";
import { Filter, offsetIn, Pager } from "./list-controls";
import { openNewRule } from "./rule-link";
import type { Grid, RulesByName } from "./types";

const axes = [
  { value: "group", label: "Groups" },
  { value: "person", label: "People" },
] as const;

export function GridSection({ agents, rules }: { agents: string[]; rules: RulesByName }): ReactNode {
  const params = useSearchParams();
  const by = params.get("by") === "person" ? "person" : "group";
  const agent = agents.find((name) => name === params.get("agent"));
  const view = {
    by,
    agent,
    tools: useSettled(params.get("tools") ?? "", limits.searchDelayMs),
    who: useSettled(params.get("who") ?? "", limits.searchDelayMs),
    rowOffset: offsetIn(params, "row"),
    columnOffset: offsetIn(params, "column"),
  } as const;
  const grid = useQuery(useTRPC().rules.grid.queryOptions(view, { placeholderData: keepPreviousData }));
  const noun = by === "group" ? "groups" : "people";

  return (
    <section aria-label="Verdicts" className="flex flex-col gap-3">
      <header className="flex flex-wrap items-end justify-between gap-3">
        <div>
          <h1 className="font-semibold text-title">Permissions</h1>
          <p className="text-text-3">Deny beats ask, and ask beats allow. With no matching rule, a call is denied.</p>
        </div>
        <Button className="h-8" onClick={() => setSearchParams({ try: "1" })}>
          <FlaskConical />
          Try a call as…
        </Button>
      </header>
      <div className="flex flex-wrap items-center gap-2">
        <Segmented
          label="Columns"
          value={by}
          options={axes}
          onChange={(to) => setSearchParams({ by: to, column: null, of: null })}
        />
        <Select
          aria-label="Agent"
          className="w-40 [&_select]:border-control/45"
          value={agent ?? ""}
          onChange={({ target }) => setSearchParams({ agent: target.value || null, row: null })}
        >
          <option value="">All agents</option>
          {agents.map((name) => (
            <option key={name} value={name}>
              {name}
            </option>
          ))}
        </Select>
        <Filter label="Filter tools" param="tools" offsetParam="row" />
        <Filter label={`Filter ${noun}`} param="who" offsetParam="column" />
        {grid.data && (
          <div className="ml-auto flex flex-wrap gap-x-3">
            <Pager noun="tools" offsetParam="row" window={grid.data.rows} />
            <Pager noun={noun} offsetParam="column" window={grid.data.columns} />
          </div>
        )}
      </div>
      <div aria-busy={grid.isFetching} className="overflow-hidden rounded-lg border">
        {grid.error && <ErrorState title="The grid did not load" error={grid.error} onRetry={grid.refetch} />}
        {grid.isPending && <ListSkeleton label="Loading the grid" />}
        {grid.data && !grid.error && <GridBody grid={grid.data} rules={rules} />}
      </div>
    </section>
  );
}

function GridBody({ grid, rules }: { grid: Grid; rules: RulesByName }): ReactNode {
  const params = useSearchParams();
  if (grid.rows.total === 0 || grid.columns.total === 0) {
    return <EmptyState title="Nothing to show" description="Clear a filter, or choose an agent that has tools." />;
  }
  const row = grid.rows.items.find(({ tool }) => tool === params.get("tool"));
  const index = grid.columns.items.findIndex(({ name }) => name === params.get("of"));
  const [column, cell] = [grid.columns.items[index], row?.cells[index]];
  return (
    <>
      <GridTable grid={grid} rules={rules} selected={cell} />
      <div className="flex min-h-10 flex-wrap items-center gap-x-3 gap-y-1 border-t bg-subtle px-3 py-1.5 text-text-2">
        <p role="status" className="flex min-w-0 grow basis-72 gap-2 wrap-anywhere">
          <Info aria-hidden className="mt-0.75 size-3.5 shrink-0 text-text-3" />
          {row && column && cell ? (
            <CellSentence tool={row.tool} column={column} cell={cell} rules={rules} />
          ) : (
            <span className="text-text-3">
              Select a cell to see why.{" "}
              <UserCheck role="img" aria-label="This mark" className="inline size-3.5 align-[-2px] text-waiting" /> is
              where people approve their own calls,{" "}
              <History role="img" aria-label="this one" className="inline size-3.5 align-[-2px] text-waiting" /> where
              answers are remembered, and * where it differs by agent or by member.
            </span>
          )}
        </p>
        {cell && (
          <Button size="sm" onClick={() => openNewRule(`${row?.tool} ${column?.name}`)}>
            Add a rule here
          </Button>
        )}
      </div>
    </>
  );
}
