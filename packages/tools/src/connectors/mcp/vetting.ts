import { checkArguments } from "@roundtrip/harness";
import { limits } from "../../limits";
import { schemaProblems } from "../input-schema";
import type { JsonSchema } from "../json-schema";
import type { ListedTool } from "./definition";
import { modelSchema } from "./model-schema";
import { sentence } from "./sentence";
import { standardSchema } from "./standard-schema";

/** Why no model can be given this tool. A provider that refused it would refuse every request that holds it. */
export function toolProblem({ name, description, input, isOversized }: ListedTool): string | undefined {
  const tooLong = (what: string, max: number): string =>
    `Its ${what} is over ${max.toLocaleString("en-US")} characters.`;
  if (isOversized && name.endsWith("…")) return tooLong("name", limits.mcpToolNameCharsMax);
  if (/[\s*]/.test(name)) return "Its name holds a space or a star, so no rule could name it.";
  if (isOversized) return tooLong("definition", limits.mcpToolCharsMax);
  if (description.length > limits.mcpDescriptionCharsMax) return tooLong("description", limits.mcpDescriptionCharsMax);
  if (depthOf(input) > limits.mcpSchemaLevelsMax)
    return `Its input nests over ${limits.mcpSchemaLevelsMax} levels deep.`;
  if (JSON.stringify(input).length > limits.mcpSchemaCharsMax) return tooLong("input schema", limits.mcpSchemaCharsMax);
  if (![input.type ?? "object"].flat().includes("object")) return "Its input is not an object.";
  try {
    const standard = standardSchema(input);
    const { schema } = modelSchema(standard);
    if (JSON.stringify(schema).length > limits.mcpSchemaCharsMax)
      return tooLong("input schema", limits.mcpSchemaCharsMax);
    misfitOf({}, standard);
    return schemaProblems(schema)[0]?.message;
  } catch (error) {
    return `Its input schema cannot be used: ${sentence(error instanceof Error ? error.message : String(error))}`;
  }
}

/** Why a value does not fit a schema in standard form. It throws if the schema does not compile. */
export function misfitOf(value: Record<string, unknown>, inputSchema: JsonSchema): string | undefined {
  const checked = checkArguments(JSON.stringify(value), { name: "", description: "", inputSchema });
  return checked.ok ? undefined : checked.problem;
}

function depthOf(value: unknown, above = 0): number {
  if (typeof value !== "object" || value === null || above > limits.mcpSchemaLevelsMax) return above;
  return Object.values(value).reduce((deepest: number, inner) => Math.max(deepest, depthOf(inner, above + 1)), above);
}
