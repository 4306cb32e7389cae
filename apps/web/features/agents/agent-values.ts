import { Effort } from "@roundtrip/harness/journal";
import { readAmount } from "@roundtrip/harness/views";
import { z } from "zod";
import type { Inputs, Outputs } from "@/ui/trpc";

export type Agent = Outputs["agents"]["get"];
export type AgentVersion = Agent["versions"][number];
export type Definition = AgentVersion["definition"];
export type AgentOptions = Outputs["agents"]["options"];

/** The editor's fields, as typed. */
export const AgentValues = z.object({
  name: z.string(),
  description: z.string(),
  model: z.string(),
  models: z.array(z.string()),
  effort: z.string(),
  fallbackModel: z.string(),
  cheaperModel: z.string(),
  instructions: z.string(),
  tools: z.array(z.string()),
  requests: z.string(),
  minutes: z.string(),
  usd: z.string(),
  tokens: z.string(),
  maskKeyShapes: z.boolean(),
  folders: z.array(z.object({ folder: z.string(), writable: z.boolean() })),
  groups: z.array(z.string()),
});
export type AgentValues = z.infer<typeof AgentValues>;

const text = z.string().trim();
const isPositive = (typed: string): boolean => /^\d*\.?\d+$/.test(typed) && Number(typed) > 0;

/** An empty field is no limit, and zero is zero. */
function cap(unit: "usd" | "tokens"): z.ZodString {
  return text.superRefine((typed, context) => {
    const read = readAmount(typed, unit);
    if (typed !== "" && "problem" in read) context.addIssue(read.problem);
  });
}

/** What cannot be read must never pass as no limit. */
function toCap(typed: string, unit: "usd" | "tokens"): number | undefined {
  if (typed.trim() === "") return undefined;
  const read = readAmount(typed, unit);
  return "amount" in read ? read.amount : Number.NaN;
}

/** Catches slips beside their field. The upper limits are the server's to state. */
export const ValidAgentValues = AgentValues.extend({
  name: text.min(1, "Give the agent a name."),
  model: text.min(1, "Choose a model."),
  requests: text.regex(/^[1-9]\d*$/, "Enter a whole number above 0."),
  minutes: text.refine(isPositive, "Enter a number above 0."),
  usd: cap("usd"),
  tokens: cap("tokens"),
});

export function toValues(
  name: string,
  {
    description,
    model,
    models = [],
    effort,
    fallbackModel = "",
    cheaperModel = "",
    instructions,
    tools,
    limits,
    maskKeyShapes = true,
    folders = [],
    groups = [],
  }: Definition & { groups?: string[] },
): AgentValues {
  return {
    name,
    description,
    model,
    models,
    effort: effort ?? "",
    fallbackModel,
    cheaperModel,
    // A textarea reports every line break as \n, which must not count as an edit.
    instructions: instructions.replace(/\r\n?/g, "\n"),
    tools,
    requests: String(limits.requests),
    minutes: String(limits.minutes),
    usd: String(limits.usd ?? ""),
    tokens: limits.tokens?.toLocaleString("en-US") ?? "",
    maskKeyShapes,
    folders,
    groups,
  };
}

export function blankValues({ models, toolSets, defaults }: AgentOptions): AgentValues {
  const tools = toolSets.map(({ name }) => name).filter((name) => name === "files");
  return toValues("", { ...defaults, description: "", model: models[0]?.ref ?? "", tools });
}

export function toSaveInput({
  requests,
  minutes,
  usd,
  tokens,
  groups,
  effort,
  fallbackModel,
  cheaperModel,
  ...rest
}: AgentValues): Inputs["agents"]["save"] {
  return {
    ...rest,
    effort: Effort.safeParse(effort).data,
    fallbackModel: fallbackModel || undefined,
    cheaperModel: cheaperModel || undefined,
    limits: {
      requests: Number(requests),
      minutes: Number(minutes),
      usd: toCap(usd, "usd"),
      tokens: toCap(tokens, "tokens"),
    },
    groups: [...new Set(groups.map((group) => group.trim()))].filter(Boolean),
  };
}

const parts: Record<keyof AgentValues, string> = {
  name: "name",
  description: "description",
  model: "model",
  models: "other models",
  effort: "effort",
  fallbackModel: "fallback",
  cheaperModel: "cheaper model",
  instructions: "instructions",
  tools: "tools",
  requests: "limits",
  minutes: "limits",
  usd: "limits",
  tokens: "limits",
  maskKeyShapes: "masking",
  folders: "folders",
  groups: "groups",
};
const fields = AgentValues.keyof().options;

function changedFields(before: AgentValues, after: AgentValues): (keyof AgentValues)[] {
  const spell = (value: unknown): unknown =>
    Array.isArray(value)
      ? value
          .map((item) => JSON.stringify(item))
          .sort()
          .join("\n")
      : value;
  return fields.filter((field) => spell(before[field]) !== spell(after[field]));
}

/** Names what differs, such as ["instructions", "limits"]. */
export function changedParts(before: AgentValues, after: AgentValues): string[] {
  return [...new Set(changedFields(before, after).map((field) => parts[field]))];
}

/** Carries the edits from `base` to `mine` over to `theirs`, so that fields only they changed survive. */
export function reapply(base: AgentValues, mine: AgentValues, theirs: AgentValues): AgentValues {
  return { ...theirs, ...Object.fromEntries(changedFields(base, mine).map((field) => [field, mine[field]])) };
}
