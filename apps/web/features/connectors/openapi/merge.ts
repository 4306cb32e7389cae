import { type ConnectorValues, type ToolValues, toToolValues } from "../connector-values";
import { newRowId } from "../parameters";
import type { Reading, Usable } from "./rows";

export interface Suggestions {
  baseUrl: string | undefined;
  headers: Reading["headers"];
}

/** What the draft lacks and the document has. An address that is there stays, since stored headers are bound to it. */
export function suggestionsFor(values: ConnectorValues, { servers, headers }: Reading): Suggestions {
  const present = values.headers.map(({ name }) => name.trim().toLowerCase());
  return {
    baseUrl: values.baseUrl.trim() ? undefined : servers[0],
    headers: headers.filter(({ name }) => !present.includes(name.toLowerCase())),
  };
}

/** The draft's tools with the chosen ones. One of the same name is replaced, but for what no document says. */
export function withImported(tools: ToolValues[], chosen: Usable[]): ToolValues[] {
  const imported = new Map(chosen.map(({ name, endpoint }) => [name, toToolValues(endpoint)]));
  const updated = tools.map((tool) => {
    const { id, rule, timeoutSeconds, method, path } = tool;
    const fresh = imported.get(tool.name.trim());
    if (!fresh) return tool;
    // That one address may be sent to twice says nothing of another.
    const idempotent = tool.idempotent && fresh.method === method && fresh.path.split("?")[0] === path.split("?")[0];
    return { ...fresh, id, rule, timeoutSeconds, idempotent };
  });
  const present = new Set(tools.map(({ name }) => name.trim()));
  const added = [...imported.values()].filter(({ name }) => !present.has(name));
  return [...updated, ...added.map((tool): ToolValues => ({ ...tool, id: newRowId(), rule: "proposed" }))];
}
