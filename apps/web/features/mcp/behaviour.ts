import type { McpTool } from "./use-change";

type Flags = Pick<McpTool["hints"], "readOnly" | "idempotent">;

/** What calling a tool does, which decides whether it may overlap, be repeated, and run unasked in a tainted thread. */
export const behaviours = {
  action: { label: "Acts, never repeated", flags: { readOnly: false, idempotent: false } },
  idempotent: { label: "Acts, safe to repeat", flags: { readOnly: false, idempotent: true } },
  read: { label: "Only reads", flags: { readOnly: true, idempotent: false } },
} satisfies Record<string, { label: string; flags: Flags }>;
export type Behaviour = keyof typeof behaviours;

export function behaviourOf({ readOnly, idempotent }: Flags): Behaviour {
  return readOnly ? "read" : idempotent ? "idempotent" : "action";
}

export function choiceFor({ name }: McpTool, behaviour: Behaviour): NonNullable<McpTool["choice"]> {
  return { name, ...behaviours[behaviour].flags };
}

/** What the server says of a tool that is on, if that is more lenient than the default which it still has. */
export function suggestionFor({ choice, hints }: McpTool): Behaviour | undefined {
  return choice && behaviourOf(choice) === "action" && behaviourOf(hints) !== "action" ? behaviourOf(hints) : undefined;
}
