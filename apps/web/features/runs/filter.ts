import { useSearchParams } from "next/navigation";
import { setSearchParams } from "@/ui/search-params";
import type { Inputs } from "@/ui/trpc";

const names = [
  "search",
  "person",
  "agent",
  "model",
  "status",
  "tool",
  "finding",
  "minUsd",
  "from",
  "to",
  "rating",
] as const;

/** As the address holds it. What is wrong with a value is for the server to say. */
export type Filter = Record<(typeof names)[number], string>;

export function useFilter(): Filter {
  const params = useSearchParams();
  return Object.fromEntries(names.map((name) => [name, params.get(name) ?? ""])) as Filter;
}

export function clearFilter(): void {
  setSearchParams(Object.fromEntries(names.map((name) => [name, null])));
}

/** The parameters that are set, as a query string. */
export function queryStringOf(filter: Filter): string {
  return `${new URLSearchParams(Object.entries(filter).filter(([, text]) => text.trim() !== ""))}`;
}

export function toInput(queryString: string): Inputs["runs"]["list"] {
  const { minUsd, ...texts } = Object.fromEntries(new URLSearchParams(queryString));
  return { ...texts, ...(minUsd && { minUsd: Number(minUsd) }) };
}
