import type { Boundary, Origin, SentBlock, TraceTotals } from "@roundtrip/harness/inspect";
import { formatCost } from "@/features/chat/cost";

export const blockLooks: Record<SentBlock["kind"], { label: string; fill: string }> = {
  instructions: { label: "Instructions", fill: "bg-chart-instructions" },
  tools: { label: "Tools", fill: "bg-chart-tools" },
  message: { label: "Message", fill: "bg-chart-people" },
  note: { label: "Note", fill: "bg-chart-people" },
  text: { label: "Reply", fill: "bg-chart-replies" },
  thinking: { label: "Thinking", fill: "bg-chart-replies" },
  call: { label: "Call", fill: "bg-chart-replies" },
  other: { label: "Other", fill: "bg-chart-replies" },
  result: { label: "Result", fill: "bg-chart-results" },
};

export const originNames: Record<Origin, string> = {
  agent: "Agent",
  person: "Person",
  harness: "Harness",
  model: "Model",
  environment: "Environment",
};

export const boundaryCauses: Record<Boundary | "unknown", string> = {
  configured: "the instructions or tools changed",
  "reasoning-dropped": "earlier thinking was taken out",
  "images-dropped": "earlier pictures were taken out",
  compacted: "the history was compacted",
  edited: "a person edited the context",
  rewound: "the conversation went back to an earlier message",
  unknown: "no cause is on record",
};

export function costOf(totals: Pick<TraceTotals, "costMicroUsd" | "estimated" | "unpriced">): string {
  return formatCost({ ...totals, free: false });
}

/** Never rounds up to all, or down to none. */
export function percentOf(part: number, whole: number): string {
  const share = whole > 0 ? (part / whole) * 100 : 0;
  if (share > 0 && share < 1) return "<1%";
  return `${share < 100 ? Math.min(99, Math.round(share)) : 100}%`;
}

/** Request 2, Requests 2–8, Requests 2, 5 and 3 more */
export function requestsInWords(numbers: readonly number[]): string {
  const [first = 0, last = 0] = [numbers[0], numbers.at(-1)];
  if (numbers.length === 1) return `Request ${first}`;
  if (last - first === numbers.length - 1) return `Requests ${first}–${last}`;
  return `Requests ${numbers.slice(0, 3).join(", ")}${numbers.length > 3 ? ` and ${numbers.length - 3} more` : ""}`;
}
