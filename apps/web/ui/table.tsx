import type { ReactNode } from "react";
import { cn } from "./cn";
import { scrollsByKeyboard } from "./scrolls-by-keyboard";

interface TableProps {
  label: string;
  /** The `th` cells. */
  head: ReactNode;
  className?: string;
  /** The rows. */
  children: ReactNode;
}

/** A framed table whose columns take their widths from the head. */
export function Table({ label, head, className, children }: TableProps): ReactNode {
  return (
    <div ref={scrollsByKeyboard} className={cn("overflow-y-auto rounded-lg border", className)}>
      <table aria-label={label} className="w-full table-fixed text-left [&_:is(th,td)]:px-3 [&_:is(th,td)]:py-2">
        <thead className="sticky top-0 z-10 bg-subtle text-meta text-text-3 [&_th]:font-normal">
          <tr>{head}</tr>
        </thead>
        <tbody className="[&>tr]:border-t">{children}</tbody>
      </table>
    </div>
  );
}
