import { checkArguments } from "./arguments";
import type { Prepared, Tool } from "./tool";

/** What the gate judges, and what the tool then runs with. */
export async function prepareCall(tool: Tool, inputText: string): Promise<Prepared> {
  const checked = checkArguments(inputText, tool);
  return checked.ok && tool.prepare ? tool.prepare(checked.input) : checked;
}
