import { httpMethods, type JsonSchema } from "@roundtrip/tools/browser";
import { z } from "zod";
import type { Inputs, Outputs } from "@/ui/trpc";
import { asJson, InputValues, inputProblem, newRowId, rowsOf, schemaOf } from "./parameters";

export type Connector = Outputs["connectors"]["get"];
type SaveInput = Inputs["connectors"]["save"];
export type ToolEntry = NonNullable<SaveInput["tools"]>[number] & { description: string; input: JsonSchema };

export const Method = z.enum(httpMethods);
export const RuleChoice = z.enum(["allow", "ask", "none"]);
export type RuleChoice = z.infer<typeof RuleChoice>;

/** A null value keeps the stored one. */
const HeaderValues = z.object({ id: z.string(), name: z.string(), value: z.string().nullable() });
export type HeaderValues = z.infer<typeof HeaderValues>;

const ToolValues = z.object({
  id: z.string(),
  name: z.string(),
  description: z.string(),
  method: Method,
  path: z.string(),
  input: InputValues,
  idempotent: z.boolean(),
  timeoutSeconds: z.string(),
  headers: z.array(z.object({ id: z.string(), name: z.string(), value: z.string() })),
  /** Empty when the body is made of the parameters that have no other place. */
  bodyParameter: z.string(),
  commaLists: z.array(z.string()),
  /** The rule to add on saving. What is proposed follows the method. */
  rule: z.enum([...RuleChoice.options, "proposed"]),
});
export type ToolValues = z.infer<typeof ToolValues>;

/** The editor's fields, as typed. */
export const ConnectorValues = z.object({
  name: z.string(),
  baseUrl: z.string(),
  headers: z.array(HeaderValues),
  untrusted: z.boolean(),
  tools: z.array(ToolValues),
});
export type ConnectorValues = z.infer<typeof ConnectorValues>;

export const blankValues: ConnectorValues = { name: "", baseUrl: "", headers: [], untrusted: false, tools: [] };

export function blankTool(): ToolValues {
  const input: InputValues = { mode: "rows", parameters: [], isClosed: true };
  const blank = { name: "", description: "", path: "", timeoutSeconds: "", idempotent: false, bodyParameter: "" };
  return { ...blank, headers: [], commaLists: [], id: newRowId(), method: "GET", input, rule: "proposed" };
}

export function toValues({
  name,
  baseUrl,
  headerNames,
  hasReadableHeaders,
  untrusted,
  tools,
}: Connector): ConnectorValues {
  return {
    name,
    baseUrl,
    headers: headerNames.map((header) => ({ id: header, name: header, value: hasReadableHeaders ? null : "" })),
    untrusted,
    tools: tools.map(toToolValues),
  };
}

export function toToolValues(tool: Connector["tools"][number]): ToolValues {
  const { headers = {}, bodyParameter = "", commaLists = [] } = tool;
  return {
    ...tool,
    id: tool.name,
    input: rowsOf(tool.input) ?? asJson(tool.input),
    timeoutSeconds: String(tool.timeoutSeconds),
    headers: Object.entries(headers).map(([name, value]) => ({ id: name, name, value })),
    bodyParameter,
    commaLists,
    // A stored tool may be without a rule on purpose, so saving something else must not grant it one.
    rule: "none",
  };
}

export function toHeaders<Value extends string | null>(
  headers: { name: string; value: Value }[],
): Record<string, Value> {
  const filled = headers.filter(({ name, value }) => name.trim() || value);
  return Object.fromEntries(filled.map(({ name, value }) => [name.trim(), value]));
}

/** A map cannot show that a name was given twice. */
export function repeatedHeader(headers: HeaderValues[]): HeaderValues | undefined {
  const names = headers.map(({ name }) => name.trim());
  return headers.find(({ name }, index) => name.trim() && names.indexOf(name.trim()) < index);
}

export function toToolEntry({ name, description, method, path, input, idempotent, ...rest }: ToolValues): ToolEntry {
  const timeoutSeconds = rest.timeoutSeconds.trim() ? Number(rest.timeoutSeconds) : undefined;
  const { bodyParameter, commaLists } = rest;
  const headers = toHeaders(rest.headers);
  // Left out when empty, so that a tool from a config file is saved as it was.
  const placement = {
    ...(Object.keys(headers).length > 0 && { headers }),
    ...(bodyParameter && { bodyParameter }),
    ...(commaLists.length > 0 && { commaLists }),
  };
  return { name, description, method, path, input: schemaOf(input), idempotent, timeoutSeconds, ...placement };
}

export function proposedRule({ method }: ToolValues): RuleChoice {
  return method === "GET" ? "allow" : "ask";
}

export function chosenRule(tool: ToolValues): RuleChoice {
  return tool.rule === "proposed" ? proposedRule(tool) : tool.rule;
}

export function toSaveInput({ name, baseUrl, headers, untrusted, tools }: ConnectorValues): SaveInput {
  const rules = tools.flatMap((tool) => {
    const effect = chosenRule(tool);
    return effect === "none" ? [] : [{ tool: tool.name, effect }];
  });
  return { name, baseUrl, headers: toHeaders(headers), untrusted, tools: tools.map(toToolEntry), rules };
}

/** Names what differs, for the line beside Save. */
export function changedParts(before: ConnectorValues, after: ConnectorValues): string[] {
  const parts = ({ name, baseUrl, headers, untrusted, tools }: ConnectorValues): Record<string, unknown> => ({
    name,
    address: baseUrl,
    headers: headers.map((header) => [header.name, header.value]),
    trust: untrusted,
    tools: tools.map((tool) => [toToolEntry(tool), inputProblem(tool.input)]),
    rules: tools.filter((tool) => chosenRule(tool) !== "none").map(({ name }) => name),
  });
  const [was, is] = [parts(before), parts(after)];
  return Object.keys(is).filter((part) => JSON.stringify(was[part]) !== JSON.stringify(is[part]));
}

export function replaceRow<Row extends { id: string }>(rows: Row[], id: string, change: Partial<Row> | null): Row[] {
  return rows.flatMap((row) => (row.id !== id ? [row] : change ? [{ ...row, ...change }] : []));
}
