import { useSearchParams } from "next/navigation";
import type { Inputs } from "@/ui/trpc";

export const filterNames = ["actor", "action", "subject", "from", "to"] as const;

/** As the address holds it: `from` and `to` are days in the reader's time zone. */
export type Filter = Record<(typeof filterNames)[number], string>;

export function useFilter(): Filter {
  const params = useSearchParams();
  const read = (name: keyof Filter): string => params.get(name) ?? "";
  return { actor: read("actor"), action: read("action"), subject: read("subject"), from: read("from"), to: read("to") };
}

export function toQuery({ from, to, ...texts }: Filter): Pick<Inputs["audit"]["list"], keyof Filter> {
  const query = { ...texts, from: startOfDay(from, 0), to: startOfDay(to, 1) };
  return Object.fromEntries(Object.entries(query).filter(([, text]) => text !== ""));
}

export function exportUrl(filter: Filter, format: "csv" | "jsonl"): string {
  return `/api/v1/audit/export?${new URLSearchParams({ format, ...toQuery(filter) })}`;
}

/** What is no day goes on as it is, so that the server says what is wrong with it. */
function startOfDay(day: string, daysLater: number): string {
  const start = new Date(`${day}T00:00`);
  start.setDate(start.getDate() + daysLater);
  return Number.isNaN(start.getTime()) ? day : start.toISOString();
}
