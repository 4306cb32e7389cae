import { listArguments, revealHidden } from "@roundtrip/harness/views";
import { memo, type ReactNode } from "react";
import { formatCount } from "@/ui/format";
import { limits } from "../limits";
import { LongText } from "../long-text";

/** A call's arguments, whole and as the text that they are. */
export const Arguments = memo(function Arguments({ label, input }: { label: string; input: string }): ReactNode {
  const json = revealHidden(input || "{}");
  const list = listArguments(json);
  if (!list) return <Value text={json} />;
  if (list.length === 0) return <p className="text-meta text-text-3">No arguments</p>;
  return (
    <dl aria-label={label} className="grid grid-cols-[fit-content(40%)_minmax(0,1fr)] gap-x-4 gap-y-0.5 text-meta/5">
      {list.map(({ name, value }, index) => (
        <div key={index} className="contents">
          <dt className="font-mono text-text-3 wrap-anywhere">{name}</dt>
          <dd>
            <Value text={value} />
          </dd>
        </div>
      ))}
    </dl>
  );
});

/** A long value scrolls by itself and says so. It cannot push another argument out of sight. */
function Value({ text }: { text: string }): ReactNode {
  if (text.length <= limits.argumentShownCharsMax) return <LongText text={text} className="text-text" />;
  return (
    <>
      <LongText text={text} className="max-h-48 overflow-y-auto rounded-sm border px-1.5 text-text" />
      <p className="text-meta/5 text-text-3">{formatCount(text.length, "character")}. Scroll to read them all.</p>
    </>
  );
}
