import type { ContextReport, Part } from "./use-context";

export const partLooks: Record<Part["kind"], { label: string; fill: string }> = {
  message: { label: "Message", fill: "bg-chart-people" },
  added: { label: "Added note", fill: "bg-chart-people" },
  note: { label: "Harness note", fill: "bg-chart-people" },
  gap: { label: "Left out", fill: "bg-chart-people" },
  summary: { label: "Summary", fill: "bg-chart-replies" },
  reply: { label: "Reply", fill: "bg-chart-replies" },
  result: { label: "Result", fill: "bg-chart-results" },
};

const sources = {
  agent: "The agent's instructions",
  organisation: "The organisation's instructions",
  person: "Your instructions",
};

export function sourceOf({ source, path = "" }: ContextReport["instructions"][number]): string {
  return source === "file" ? path : sources[source];
}
