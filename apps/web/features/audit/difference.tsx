import { diffWordsWithSpace } from "diff";
import { type ReactNode, useMemo, useState } from "react";
import { Button } from "@/ui/button";
import { formatCount } from "@/ui/format";
import { limits } from "@/ui/limits";
import { differs, type FieldChange } from "./changes";

const cell = "px-3 py-1.5 text-left align-top";
const value = "max-h-80 overflow-y-auto whitespace-pre-wrap wrap-anywhere";
const marks = {
  before: "rounded-xs bg-wrong-soft font-medium text-wrong no-underline",
  after: "rounded-xs bg-environment-soft font-medium text-environment no-underline",
};

/** With `isChange`, the fields that differ, side by side. Otherwise the one state that the entry holds. */
export function Difference({ fields, isChange }: { fields: FieldChange[]; isChange: boolean }): ReactNode {
  const [showsAll, setShowsAll] = useState(false);
  const shown = isChange && !showsAll ? fields.filter(differs) : fields;
  const sameCount = isChange ? fields.filter((field) => !differs(field)).length : 0;
  return (
    <div className="flex flex-col items-start gap-2">
      <div className="w-full rounded-md border bg-bg">
        <table className="w-full table-fixed">
          <thead className="text-meta text-text-3 [&_th]:font-medium">
            <tr>
              <th className={`${cell} w-[28%] lg:w-56`}>Field</th>
              {isChange && <th className={cell}>Before</th>}
              <th className={cell}>{isChange ? "After" : "Value"}</th>
            </tr>
          </thead>
          <tbody>
            {shown.map((change) => (
              <tr key={change.field} className="border-t">
                <th scope="row" className={`${cell} font-normal text-text-2 wrap-anywhere`}>
                  {change.field}
                </th>
                {isChange ? <Sides {...change} /> : <Side>{change.after ?? change.before}</Side>}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      {sameCount > 0 && (
        <Button variant="ghost" size="sm" aria-expanded={showsAll} onClick={() => setShowsAll(!showsAll)}>
          {showsAll ? "Hide" : "Show"} {formatCount(sameCount, "unchanged field")}
        </Button>
      )}
    </div>
  );
}

function Sides({ before = "", after = "" }: FieldChange): ReactNode {
  const [was, is] = useMemo(() => marked(before, after), [before, after]);
  return (
    <>
      <Side>{before && was}</Side>
      <Side>{after && is}</Side>
    </>
  );
}

function Side({ children }: { children: ReactNode }): ReactNode {
  return (
    <td className={cell}>
      <div dir="auto" className={value}>
        {children || <span className="text-text-3 italic">none</span>}
      </div>
    </td>
  );
}

/** Marks the words that differ, or both texts whole if they have too little in common. */
function marked(before: string, after: string): [ReactNode[], ReactNode[]] {
  const parts = diffWordsWithSpace(before, after, { maxEditLength: limits.diffEditsMax }) ?? [
    { value: before, removed: true, added: false },
    { value: after, removed: false, added: true },
  ];
  const [was, is]: [ReactNode[], ReactNode[]] = [[], []];
  for (const { value, removed, added } of parts) {
    if (!added)
      was.push(
        removed ? (
          <del key={was.length} className={marks.before}>
            {value}
          </del>
        ) : (
          value
        ),
      );
    if (!removed)
      is.push(
        added ? (
          <ins key={is.length} className={marks.after}>
            {value}
          </ins>
        ) : (
          value
        ),
      );
  }
  return [was, is];
}
