import { tokensOfTool } from "@roundtrip/tools/browser";
import type { Outputs } from "@/ui/trpc";

export type Reading = Outputs["connectors"]["readOpenApi"];
export type Operation = Reading["operations"][number] & { tokens: number };
export type Usable = Extract<Operation, { ok: true }>;

export type Row =
  | { kind: "group"; key: string; title: string; operations: Operation[] }
  | { kind: "operation"; key: string; operation: Operation };

export function withTokens({ operations }: Reading): Operation[] {
  return operations.map((operation) => ({ ...operation, tokens: operation.ok ? tokensOfTool(operation.endpoint) : 0 }));
}

export function isUsable(operation: Operation): operation is Usable {
  return operation.ok;
}

/** The operations that hold every word of the search, under their tags in the document's order. */
export function rowsOf(operations: Operation[], search: string): Row[] {
  const words = search.toLowerCase().split(/\s+/);
  const groups = new Map<string, Operation[]>();
  for (const operation of operations) {
    const { name, method, path, summary, tag } = operation;
    const text = `${name} ${method} ${path} ${summary} ${tag}`.toLowerCase();
    if (!words.every((word) => text.includes(word))) continue;
    const group = groups.get(tag) ?? [];
    groups.set(tag, group);
    group.push(operation);
  }
  return [...groups].flatMap(([tag, members]): Row[] => [
    { kind: "group", key: `tag ${tag}`, title: tag || "No tag", operations: members },
    ...members.map((operation): Row => ({ kind: "operation", key: operation.name, operation })),
  ]);
}
