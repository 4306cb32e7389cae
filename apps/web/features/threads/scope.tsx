import { useSearchParams } from "next/navigation";
import { type ReactNode, useState } from "react";
import { usePerson } from "@/features/shell/person";
import { Input } from "@/ui/field";
import { limits } from "@/ui/limits";
import { setSearchParams } from "@/ui/search-params";

const labels = { mine: "Mine", shared: "Shared with me", all: "Everyone's" } as const;
export type Scope = keyof typeof labels;

interface ListChoice {
  scopes: Scope[];
  scope: Scope;
  search: string;
  /** Goes on a thread's link, so that opening it leaves the list as it is. */
  query: string;
}

export function useListChoice(): ListChoice {
  const params = useSearchParams();
  const scopes: Scope[] = usePerson().role === "member" ? ["mine", "shared"] : ["mine", "shared", "all"];
  const scope = scopes.find((scope) => scope === params.get("threads")) ?? "mine";
  if (scope === "mine") return { scopes, scope, search: "", query: "" };
  const search = params.get("find") ?? "";
  return {
    scopes,
    scope,
    search,
    query: `?${new URLSearchParams({ threads: scope, ...(search && { find: search }) })}`,
  };
}

export function ScopePicker({ choice: { scopes, scope, search } }: { choice: ListChoice }): ReactNode {
  return (
    <div className="flex shrink-0 flex-col gap-2 px-2 pb-2">
      <fieldset aria-label="Whose threads" className="flex rounded-md bg-selected p-0.5">
        {scopes.map((option) => (
          <button
            key={option}
            type="button"
            aria-pressed={option === scope}
            onClick={() => setSearchParams({ threads: option === "mine" ? null : option, find: null })}
            className="h-6 grow whitespace-nowrap rounded-sm px-1.5 text-meta text-text-2 hover:text-text aria-pressed:bg-bg aria-pressed:text-text aria-pressed:shadow-xs"
          >
            {labels[option]}
          </button>
        ))}
      </fieldset>
      {scope !== "mine" && <Search key={scope} initial={search} />}
    </div>
  );
}

/** It keeps its own text, because the address follows a moment too late for the caret. */
function Search({ initial }: { initial: string }): ReactNode {
  const [text, setText] = useState(initial);
  return (
    <Input
      type="search"
      aria-label="Find by title or owner"
      placeholder="Find by title or owner"
      maxLength={limits.searchCharsMax}
      value={text}
      onChange={({ target }) => {
        setText(target.value);
        setSearchParams({ find: target.value || null });
      }}
      className="h-7 border-control/45"
    />
  );
}
