import { type ReactNode, useState } from "react";
import { Button } from "@/ui/button";
import { formatCount } from "@/ui/format";
import { scrollsByKeyboard } from "@/ui/scrolls-by-keyboard";
import { WordDiff } from "@/ui/word-diff";
import { differs, type FieldChange } from "./changes";

const cell = "px-3 py-1.5 text-left align-top";
const value = "max-h-80 overflow-y-auto whitespace-pre-wrap wrap-anywhere";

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
  return (
    <>
      <Side>{before && <WordDiff {...{ before, after }} side="before" />}</Side>
      <Side>{after && <WordDiff {...{ before, after }} side="after" />}</Side>
    </>
  );
}

function Side({ children }: { children: ReactNode }): ReactNode {
  return (
    <td className={cell}>
      <div ref={scrollsByKeyboard} dir="auto" className={value}>
        {children || <span className="text-text-3 italic">none</span>}
      </div>
    </td>
  );
}
