import { isDeepStrictEqual } from "node:util";
import { createMask, secretPlaceholder, type Tool, type ToolContext, type ToolOutput } from "@roundtrip/harness";
import type { Documents } from "../../documents/documents";
import { limits } from "../../limits";
import { maskInSlices } from "../../text/mask";
import { providerNameOf, ruleNameOf } from "../names";
import type { Connection } from "./connection";
import { type ListedTool, McpFailure, type McpServer, type ServerListing } from "./definition";
import { modelSchema } from "./model-schema";
import type { McpPool } from "./pool";
import { outputOf } from "./result";
import { standardSchema } from "./standard-schema";
import { misfitOf } from "./vetting";

export interface McpConnector {
  name: string;
  untrusted: boolean;
  timeoutSeconds: number;
}

/** A tool that has been accepted, with what an admin, and not the server, says of it. */
export interface ChosenTool {
  listed: ListedTool;
  readOnly: boolean;
  idempotent: boolean;
}

export interface McpPorts {
  pool: McpPool;
  documents: Documents;
  /** Throws an `McpFailure` if the connector cannot be used. */
  server(): Promise<McpServer>;
  secrets: McpServer["secrets"];
  /** Hears of the listing that a call was checked against. */
  onListing(listing: ServerListing): Promise<void>;
}

/** A tool as models and rules know it. `listed` must have no `toolProblem`. */
export function describeMcpTool(
  connector: McpConnector,
  { listed, readOnly, idempotent }: ChosenTool,
): Omit<Tool, "run"> {
  const standard = standardSchema(listed.input);
  const { schema, realNames } = modelSchema(standard);
  return {
    name: providerNameOf(connector.name, listed.name),
    ruleName: ruleNameOf(connector.name, listed.name),
    description: listed.description,
    inputSchema: schema,
    effect: readOnly ? "read" : "outside",
    external: true,
    idempotent: !readOnly && idempotent,
    untrusted: connector.untrusted,
    timeoutMs: limits.mcpCallMsMax,
    async prepare(input) {
      const problem = misfitOf(renamed(input, realNames), standard);
      return problem ? { ok: false, problem } : { ok: true, input };
    },
  };
}

export function mcpTool(connector: McpConnector, chosen: ChosenTool, ports: McpPorts): Tool {
  return {
    ...describeMcpTool(connector, chosen),
    async run(input, context) {
      const output = await call({ connector, chosen, ports }, input, context).catch((error: unknown) => {
        if (!(error instanceof McpFailure)) throw error;
        return failed(error, connector, chosen);
      });
      const ownMask = createMask(await ports.secrets(), { keyShapes: false });
      const mask = (slice: string): string => context.mask(ownMask(slice).text);
      return { ...output, text: await maskInSlices(output.text, { ...context, mask }) };
    },
  };
}

async function call(
  { connector, chosen, ports }: { connector: McpConnector; chosen: ChosenTool; ports: McpPorts },
  input: Record<string, unknown>,
  context: ToolContext,
): Promise<ToolOutput> {
  const { listed } = chosen;
  const problem = argumentProblem(input, context.inputText, chosen);
  if (problem) throw new McpFailure(problem);
  const real = renamed(input, modelSchema(standardSchema(listed.input)).realNames);
  const result = await ports.pool.use(await ports.server(), async (connection) => {
    await requireUnchanged(connection, listed, ports);
    return connection.call(listed, real, {
      signal: context.signal,
      timeoutSeconds: connector.timeoutSeconds,
      onProgress: ({ progress, total, message }) => context.progress?.({ done: progress, total, message }),
    });
  });
  return outputOf(result, listed, { ...context, documents: ports.documents });
}

/** What was accepted is all that may be called, even by a run that began before the server changed. */
async function requireUnchanged(connection: Connection, accepted: ListedTool, ports: McpPorts): Promise<void> {
  const listing = await connection.listing().catch((error: McpFailure) => {
    throw error.kind === "expired" ? error : new McpFailure(error.message);
  });
  await ports.onListing(listing);
  const now = listing.tools.find(({ name }) => name === accepted.name);
  if (!now) throw new McpFailure("The server no longer offers this tool. Tell the person.");
  if (!isDeepStrictEqual(now, accepted)) {
    throw new McpFailure("The server has changed this tool, so it waits for an admin's review. Tell the person.");
  }
}

function argumentProblem(input: unknown, inputText: string, { readOnly }: ChosenTool): string | undefined {
  const json = JSON.stringify(input);
  const numbers = inputText.replace(/"(?:[^"\\]|\\.)*"/g, "").match(/(?<![\d.eE+])\d{16,}(?![\d.eE])/g) ?? [];
  const rounded = numbers.find((digits) => `${Number(digits)}` !== digits);
  if (rounded)
    return `The number ${rounded} has too many digits to be sent unchanged. Give it as a text, if the tool takes one.`;
  if (readOnly || !json.includes(secretPlaceholder)) return undefined;
  return `The arguments hold ${secretPlaceholder}, which stands for a secret that you cannot see, and sending it would lose the real value. Ask the person to make this change.`;
}

function renamed(input: Record<string, unknown>, realNames: ReadonlyMap<string, string>): Record<string, unknown> {
  return Object.fromEntries(Object.entries(input).map(([name, value]) => [realNames.get(name) ?? name, value]));
}

function failed({ kind, message }: McpFailure, { name }: McpConnector, { readOnly }: ChosenTool): ToolOutput {
  if (kind === "refused") return { isError: true, text: `${name} refused the call. ${message}`, summary: "Refused" };
  if (kind !== "unanswered") {
    return { isError: true, text: `Nothing was sent to ${name}. ${message}`, summary: "Not sent", delivery: "unsent" };
  }
  const advice = readOnly ? "This call only reads, so it is safe to try again." : "The call may have arrived.";
  const delivery = readOnly ? undefined : "unanswered";
  return { isError: true, text: `${name} gave no result. ${message} ${advice}`, summary: "No answer", delivery };
}
