import type { ReactNode } from "react";

/** A row of a framed `dl`. */
export function Fact({ term, children }: { term: string; children: ReactNode }): ReactNode {
  return (
    <div className="flex gap-3 px-4 py-2.5">
      <dt className="w-28 shrink-0 text-text-3">{term}</dt>
      <dd className="min-w-0 flex-1 wrap-anywhere">{children}</dd>
    </div>
  );
}
