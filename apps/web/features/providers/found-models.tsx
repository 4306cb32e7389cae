import { type ReactNode, type Ref, useState } from "react";
import { Badge } from "@/ui/badge";
import { Input } from "@/ui/field";
import { formatTokensShort } from "@/ui/format";
import { limits } from "@/ui/limits";
import type { Outputs } from "@/ui/trpc";
import { priceInWords } from "./words";

export type Discovery = Outputs["providers"]["discover"];
export type FoundModel = Discovery["models"][number];

/** Some providers list hundreds. */
export function useModelSearch(models: FoundModel[]): { shown: FoundModel[]; searchBox: ReactNode } {
  const [search, setSearch] = useState("");
  const wanted = search.trim().toLowerCase();
  return {
    shown: models.filter(({ id, label }) => `${id} ${label}`.toLowerCase().includes(wanted)),
    searchBox: models.length > limits.modelsWithoutSearchMax && (
      <Input
        type="search"
        aria-label="Filter the list"
        placeholder="Filter"
        value={search}
        onChange={({ target }) => setSearch(target.value)}
        onKeyDown={(event) => event.key === "Enter" && event.preventDefault()}
      />
    ),
  };
}

export function FoundList({ children }: { children: ReactNode[] }): ReactNode {
  return (
    <div className="max-h-58 divide-y overflow-y-auto rounded-md border">
      {children.length > 0 ? children : <p className="px-3 py-2 text-text-3">No model matches.</p>}
    </div>
  );
}

interface FoundRowProps {
  model: FoundModel;
  isAdded?: boolean;
  ref?: Ref<HTMLLabelElement>;
  /** Its radio button or checkbox. */
  children: ReactNode;
}

export function FoundRow({ model, isAdded, ref, children }: FoundRowProps): ReactNode {
  const { id, label, contextTokens, price, tools } = model;
  return (
    // biome-ignore lint/a11y/noLabelWithoutControl: the control is among its children
    <label
      ref={ref}
      className="flex cursor-pointer items-center gap-3 px-3 py-1.5 hover:bg-subtle has-checked:bg-selected"
    >
      {children}
      <span className="flex min-w-0 flex-1 flex-col">
        <span className="truncate font-medium">{label}</span>
        {id !== label && <span className="truncate font-mono text-meta text-text-3">{id}</span>}
      </span>
      {isAdded && <Badge>Added</Badge>}
      {tools === false && <Badge tone="waiting">No tools</Badge>}
      <span className="flex shrink-0 flex-col text-right tabular-nums">
        <span className="text-text-2">{priceInWords(price)}</span>
        {contextTokens ? (
          <span className="text-meta text-text-3">{formatTokensShort(contextTokens)} context</span>
        ) : null}
      </span>
    </label>
  );
}
