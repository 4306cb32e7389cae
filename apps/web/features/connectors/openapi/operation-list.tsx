"use client";

import { useVirtualizer } from "@tanstack/react-virtual";
import { Ban, Info } from "lucide-react";
import { type ReactNode, useCallback, useRef } from "react";
import { Badge } from "@/ui/badge";
import { cn } from "@/ui/cn";
import { formatCount } from "@/ui/format";
import { TokenCost } from "../token-cost";
import { isUsable, type Operation, type Row, type Usable } from "./rows";

interface Ticks {
  ticked: ReadonlySet<string>;
  /** The names of the draft's tools. */
  present: ReadonlySet<string>;
  onTick(operations: Usable[], isTicked: boolean): void;
}

const typicalRowPx = 52;

export function OperationList({ rows, ...ticks }: Ticks & { rows: Row[] }): ReactNode {
  const scroller = useRef<HTMLDivElement>(null);
  const list = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    getItemKey: useCallback((index: number) => rows[index]?.key ?? index, [rows]),
    estimateSize: () => typicalRowPx,
    overscan: 10,
  });
  return (
    <div ref={scroller} className="h-[42dvh] min-h-48 overflow-y-auto rounded-md border sm:h-[46dvh]">
      {rows.length === 0 && <p className="p-6 text-center text-text-3">No operation matches. Try fewer words.</p>}
      <ul aria-label="Operations" className="relative" style={{ height: list.getTotalSize() }}>
        {list.getVirtualItems().map(({ index, key, start }) => {
          const row = rows[index];
          return (
            <li
              key={key}
              ref={list.measureElement}
              data-index={index}
              className="absolute inset-x-0 border-b"
              style={{ top: start }}
            >
              {row?.kind === "group" && <GroupRow title={row.title} operations={row.operations} {...ticks} />}
              {row?.kind === "operation" && <OperationRow operation={row.operation} {...ticks} />}
            </li>
          );
        })}
      </ul>
    </div>
  );
}

function GroupRow({
  title,
  operations,
  ticked,
  onTick,
}: Ticks & { title: string; operations: Operation[] }): ReactNode {
  const usable = operations.filter(isUsable);
  const count = usable.filter(({ name }) => ticked.has(name)).length;
  return (
    <label className="flex h-8 cursor-pointer items-center gap-2.5 bg-subtle px-3">
      <input
        type="checkbox"
        aria-label={`All of ${title}`}
        className="size-3.5 shrink-0"
        ref={(box) => {
          if (box) box.indeterminate = count > 0 && count < usable.length;
        }}
        disabled={usable.length === 0}
        checked={count > 0 && count === usable.length}
        onChange={({ target }) => onTick(usable, target.checked)}
      />
      <span className="truncate font-medium">{title}</span>
      <span className="ml-auto shrink-0 text-meta text-text-3 tabular-nums">
        {count > 0 && `${count} of `}
        {formatCount(operations.length, "operation")}
      </span>
    </label>
  );
}

function OperationRow({ operation, ticked, present, onTick }: Ticks & { operation: Operation }): ReactNode {
  const { name, method, path, summary, isDeprecated, ok } = operation;
  const isTicked = ticked.has(name);
  // A remark on an operation that nobody wants would only lengthen the list.
  const remarks = operation.ok ? (isTicked ? operation.notes : []) : [operation.problem];
  const Icon = ok ? Info : Ban;
  return (
    <label className={cn("flex gap-2.5 px-3 py-1.5", ok ? "cursor-pointer hover:bg-subtle" : "text-text-3")}>
      <input
        type="checkbox"
        className="mt-0.75 size-3.5 shrink-0"
        disabled={!ok}
        checked={isTicked}
        onChange={({ target }) => operation.ok && onTick([operation], target.checked)}
      />
      <span className="flex min-w-0 flex-1 flex-col gap-0.5">
        <span className="flex items-start gap-2">
          <Badge className="w-14 justify-center font-mono">{method}</Badge>{" "}
          <span className="min-w-0 flex-1 font-mono wrap-anywhere">{path}</span>
        </span>
        <span className="flex flex-col gap-0.5 text-meta sm:pl-16">
          <span className="flex flex-wrap items-center gap-x-2 gap-y-0.5 text-text-3 wrap-anywhere">
            {summary || name}
            {isDeprecated && <Badge tone="waiting">Deprecated</Badge>}
            {ok && present.has(name) && <Badge tone="harness">Replaces {name}</Badge>}
            {ok && (
              <span className="ml-auto">
                <TokenCost tokens={operation.tokens} />
              </span>
            )}
          </span>
          {remarks.map((remark) => (
            <span key={remark} className={cn("flex gap-1.5 wrap-anywhere", ok ? "text-text-2" : "text-waiting")}>
              <Icon aria-hidden className="mt-0.5 size-3 shrink-0" />
              {remark}
            </span>
          ))}
        </span>
      </span>
    </label>
  );
}
