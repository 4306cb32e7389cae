import type { Endpoint } from "./definition";

/** The harness's own figure, which a browser cannot import. A test holds the two together. */
export const bytesPerToken = 3.5;

/** About what a tool adds to every request of an agent that has it, whether or not it is called. */
export function tokensOfTool({ name, description, input }: Pick<Endpoint, "name" | "description" | "input">): number {
  const sent = JSON.stringify({ name, description, inputSchema: input });
  return Math.ceil(new TextEncoder().encode(sent).length / bytesPerToken);
}
