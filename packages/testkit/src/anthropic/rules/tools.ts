import { refuse } from "../../model/refusal";
import type { Body, Tool } from "../body";
import type { Traits } from "../models";

const propertyKey = /^[a-zA-Z0-9_.-]{1,64}$/;

export function checkTools(body: Body, traits: Traits): void {
  const names = body.tools.map(({ name }) => name);
  if (new Set(names).size < names.length) refuse("tools: Tool names must be unique.");
  if (names.length > 0 && body.tools.every((tool) => tool.defer_loading)) {
    refuse("tools: At least one tool must have defer_loading=false.");
  }
  for (const [index, tool] of body.tools.entries()) checkSchema(tool, `tools.${index}.input_schema`, traits);

  const choice = body.tool_choice;
  if (choice?.type !== "any" && choice?.type !== "tool") return;
  if (!traits.forcedToolChoice) refuse('tool_choice: type "tool" and "any" are not supported for this model.');
  if (body.thinking?.type === "enabled") refuse("Thinking may not be enabled when tool_choice forces tool use.");
  if (choice.type === "tool" && !names.includes(choice.name ?? "")) {
    refuse(`tool_choice: Tool '${choice.name}' not found in provided tools`);
  }
}

function checkSchema({ input_schema: schema }: Tool, path: string, traits: Traits): void {
  if ("oneOf" in schema || "allOf" in schema || "anyOf" in schema) {
    refuse(`${path}: input_schema does not support oneOf, allOf, or anyOf at the top level`);
  }
  if (Object.keys(schema.properties ?? {}).some((key) => !propertyKey.test(key))) {
    refuse(`${path}.properties: Property keys should match pattern '${propertyKey.source}'`);
  }
  if (traits.standardSchemasOnly && usesNullable(schema)) refuse(`${path}: keyword 'nullable' is not supported`);
}

/** The one non-standard keyword known to be refused. A property that is merely named "nullable" holds a schema. */
function usesNullable(schema: unknown): boolean {
  if (typeof schema !== "object" || schema === null) return false;
  return ("nullable" in schema && typeof schema.nullable === "boolean") || Object.values(schema).some(usesNullable);
}
