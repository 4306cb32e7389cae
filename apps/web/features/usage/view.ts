import { useSearchParams } from "next/navigation";
import { usePerson } from "@/features/shell/person";
import { pushSearchParams } from "@/ui/search-params";
import type { Outputs } from "@/ui/trpc";

export type Report = Outputs["usage"]["report"];
export type Split = Report["by"];
export type Unit = Report["unit"];

export const splitNames: Record<Split, string> = { person: "Person", group: "Group", agent: "Agent", model: "Model" };
export const splits = Object.keys(splitNames) as Split[];

export const rangeNames = {
  today: "Today",
  "7d": "Last 7 days",
  "30d": "Last 30 days",
  "90d": "Last 90 days",
  week: "This week",
  month: "This month",
  "last-month": "Last month",
  year: "This year",
};
type Preset = keyof typeof rangeNames;

export type Filter = Partial<Record<Split | "from" | "to", string>> & { range?: Preset };

/** What the screen shows, as the address holds it. */
export interface View {
  filter: Filter;
  by: Split;
  unit: Unit;
  seesEveryone: boolean;
  /** A member has only themselves to split by. */
  offered: Split[];
}

export function useView(): View {
  const params = useSearchParams();
  const seesEveryone = usePerson().role !== "member";
  const offered: Split[] = seesEveryone ? splits : ["agent", "model"];
  const filter: Filter = Object.fromEntries(
    [...splits, "from", "to"].map((name) => [name, params.get(name)]).filter(([, text]) => text),
  );
  if (!filter.from && !filter.to) {
    filter.range = (Object.keys(rangeNames) as Preset[]).find((range) => range === params.get("range")) ?? "30d";
  }
  const by = offered.find((split) => split === params.get("by")) ?? (seesEveryone ? "person" : "agent");
  return { filter, by, unit: params.get("unit") === "tokens" ? "tokens" : "usd", seesEveryone, offered };
}

/** Narrows to one item, and splits that by whatever is left to ask. Back undoes it. */
export function drillDown({ filter, offered }: View, by: Split, name: string): void {
  const isOpen = (split: Split): boolean => split !== by && offered.includes(split) && !filter[split];
  const order: Split[] = by === "group" ? ["person", "agent", "model"] : ["agent", "model", "person"];
  pushSearchParams({ [by]: name, by: order.find(isOpen) ?? by });
}

export function clearFilters(): void {
  pushSearchParams(Object.fromEntries(splits.map((split) => [split, null])));
}
