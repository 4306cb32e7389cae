import { type ReactNode, useState } from "react";
import { cn } from "@/ui/cn";
import { formatCount } from "@/ui/format";
import { scrollsByKeyboard } from "@/ui/scrolls-by-keyboard";
import { EmptyState } from "@/ui/states";
import type { Outputs } from "@/ui/trpc";

type Sheet = Extract<Outputs["files"]["preview"]["view"], { kind: "table" }>["sheets"][number];

const figure = /^[-+(]?\p{Sc}?\s?-?\d[\d.,'\s]*[%\p{Sc}]?\)?$/u;

export function Sheets({ sheets }: { sheets: Sheet[] }): ReactNode {
  const [chosen, setChosen] = useState(
    Math.max(
      0,
      sheets.findIndex(({ isHidden }) => !isHidden),
    ),
  );
  const sheet = sheets[chosen];
  return (
    <div className="flex flex-col gap-2">
      {sheets.length > 1 && (
        <nav aria-label="Sheets" className="-m-1 flex gap-1 overflow-x-auto p-1">
          {sheets.map(({ name, isHidden }, index) => (
            <button
              key={index}
              type="button"
              aria-current={index === chosen}
              onClick={() => setChosen(index)}
              className="whitespace-nowrap rounded-md px-2.5 py-1 text-text-2 hover:text-text aria-[current=true]:bg-selected aria-[current=true]:font-medium aria-[current=true]:text-text"
            >
              {name}
              {isHidden && " (hidden)"}
            </button>
          ))}
        </nav>
      )}
      {sheet && <Grid key={chosen} sheet={sheet} />}
    </div>
  );
}

function Grid({ sheet: { name, rows, cut } }: { sheet: Sheet }): ReactNode {
  const [head, ...body] = rows;
  if (!head)
    return (
      <EmptyState
        title={cut ? "This sheet is too large to show" : "This sheet is empty"}
        className="rounded-lg border"
      />
    );
  const columns = Array.from({ length: Math.max(...rows.map((row) => row.length)) }, (_, column) => {
    const filled = body.flatMap((row) => row[column] || []);
    return filled.length > 0 && filled.every((cell) => figure.test(cell)) ? "text-right" : "text-left";
  });
  const cell = "max-w-96 border-l px-2.5 py-1 align-top";
  const gutter = "w-px bg-subtle px-2 py-1 text-right align-top font-normal text-text-3";
  return (
    <>
      <div ref={scrollsByKeyboard} className="max-h-[60dvh] overflow-auto rounded-lg border -outline-offset-2">
        <table
          aria-label={name || "Table"}
          className="w-max min-w-full whitespace-pre-wrap text-meta/5 tabular-nums wrap-anywhere"
        >
          <thead className="sticky top-0 bg-subtle">
            <tr>
              <td className={cn(gutter, "whitespace-nowrap")}>1</td>
              {columns.map((alignment, column) => (
                <th key={column} scope="col" className={cn(cell, alignment, "font-semibold")}>
                  {head[column]}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {body.map((row, index) => (
              <tr key={index} className="border-t">
                <th scope="row" className={cn(gutter, "whitespace-nowrap")}>
                  {index + 2}
                </th>
                {columns.map((alignment, column) => (
                  <td key={column} className={cn(cell, alignment)}>
                    {row[column]}
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      {cut && (
        <p className="text-meta text-text-3">
          Only the first {formatCount(rows.length, "row")} and {formatCount(columns.length, "column")} are shown.
        </p>
      )}
    </>
  );
}
