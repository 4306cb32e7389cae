import { ChevronLeft, ChevronRight, Search } from "lucide-react";
import { useSearchParams } from "next/navigation";
import { type ReactNode, useState } from "react";
import { IconButton } from "@/ui/button";
import { Input } from "@/ui/field";
import { formatTokens } from "@/ui/format";
import { limits } from "@/ui/limits";
import { setSearchParams } from "@/ui/search-params";

export function offsetIn(params: URLSearchParams, name: string): number {
  const offset = Number(params.get(name));
  return Number.isSafeInteger(offset) && offset > 0 ? offset : 0;
}

/** `param` and `offsetParam` name its text, and the place in its list, in the address. */
export function Filter({ label, param, offsetParam }: Record<"label" | "param" | "offsetParam", string>): ReactNode {
  const params = useSearchParams();
  // The address follows a moment later, which would move the caret.
  const [text, setText] = useState(params.get(param) ?? "");
  return (
    <div className="relative min-w-32 flex-1 sm:max-w-44">
      <Search aria-hidden className="pointer-events-none absolute inset-y-0 left-2.5 my-auto size-3.5 text-text-3" />
      <Input
        type="search"
        aria-label={label}
        placeholder={label}
        maxLength={limits.searchCharsMax}
        className="border-line bg-subtle pl-8"
        value={text}
        onChange={({ target }) => {
          setText(target.value);
          setSearchParams({ [param]: target.value || null, [offsetParam]: null });
        }}
      />
    </div>
  );
}

interface PagerProps {
  /** What is paged, in the plural. */
  noun: string;
  offsetParam: string;
  window: { offset: number; total: number; pageSize: number };
}

export function Pager({ noun, offsetParam, window: { offset, total, pageSize } }: PagerProps): ReactNode {
  if (total <= pageSize) return null;
  const end = Math.min(offset + pageSize, total);
  const go = (to: number): void => setSearchParams({ [offsetParam]: to > 0 ? String(to) : null });
  return (
    <div className="flex shrink-0 items-center gap-0.5 text-meta text-text-3 tabular-nums">
      <span className="mr-1">
        {offset + 1}–{end} of {formatTokens(total)} {noun}
      </span>
      <IconButton label={`Previous ${noun}`} disabled={offset === 0} onClick={() => go(offset - pageSize)}>
        <ChevronLeft />
      </IconButton>
      <IconButton label={`Next ${noun}`} disabled={end === total} onClick={() => go(end)}>
        <ChevronRight />
      </IconButton>
    </div>
  );
}
