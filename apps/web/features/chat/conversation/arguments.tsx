import { listArguments, revealHidden } from "@roundtrip/harness/views";
import { memo, type ReactNode } from "react";
import { cn } from "@/ui/cn";
import { formatCount } from "@/ui/format";
import { limits } from "../limits";
import { LongText } from "../long-text";
import { linesOf } from "./argument-lines";

interface ArgumentsProps {
  label: string;
  input: string;
  /** An argument that is shown in another form nearby. */
  folded?: string;
}

/** A call's arguments, whole and as the text that they are. */
export const Arguments = memo(function Arguments({ label, input, folded }: ArgumentsProps): ReactNode {
  const json = revealHidden(input || "{}");
  const list = listArguments(json);
  if (!list) return <Value text={json} />;
  if (list.length === 0) return <p className="text-meta text-text-3">No arguments</p>;
  return (
    <dl aria-label={label} className="grid grid-cols-[fit-content(40%)_minmax(0,1fr)] gap-x-4 gap-y-0.5 text-meta/5">
      {list.map(({ name, value }, index) => (
        <Argument key={index} name={name} value={value} isFolded={name === folded} />
      ))}
    </dl>
  );
});

export function hasLines(input: string): boolean {
  return listArguments(input)?.some(({ value }) => linesOf(value) !== null) ?? false;
}

function Argument({ name, value, isFolded }: { name: string; value: string; isFolded: boolean }): ReactNode {
  const lines = linesOf(value);
  const shown = <Value text={lines ?? value} isFramed={lines !== null} />;
  return (
    <div className={lines === null ? "contents" : "col-span-2"}>
      <dt className="font-mono text-text-3 wrap-anywhere">{name}</dt>
      <dd>
        {isFolded ? (
          <details>
            <summary className="cursor-pointer text-text-3">Shown as changes below</summary>
            {shown}
          </details>
        ) : (
          shown
        )}
      </dd>
    </div>
  );
}

/**
 * A long value scrolls by itself and says so. It cannot push another argument out of sight, and the frame keeps a line
 * from posing as one.
 */
function Value({ text, isFramed }: { text: string; isFramed?: boolean }): ReactNode {
  const lineCount = isFramed ? text.split("\n").length : 1;
  if (text.length <= limits.argumentShownCharsMax && lineCount <= limits.argumentShownLinesMax) {
    return <LongText text={text} className={cn("text-text", isFramed && "rounded-sm border bg-subtle px-1.5")} />;
  }
  return (
    <>
      <LongText text={text} className="max-h-48 overflow-y-auto rounded-sm border bg-subtle px-1.5 text-text" />
      <p className="text-meta/5 text-text-3">{formatCount(text.length, "character")}. Scroll to read them all.</p>
    </>
  );
}
