import { calls, says } from "@roundtrip/testkit";
import { followAuthorization, type MockMcp, type MockMcpOptions, startMockMcp } from "@roundtrip/testkit/mcp";
import { onTestFinished } from "vitest";
import type { Caller } from "../../platform/operation";
import { openWorld, type World } from "../../runs/fixture";
import { beginCredential, finishCredential } from "./personal";

export interface McpWorld extends World {
  /** Gives the agent this as `wiki`, and allows all of its tools. */
  connect(entry: object): ReturnType<World["apply"]>;
  /** Has the model make one call, and resolves with what it is told. */
  use(tool: string, input?: object): Promise<{ status: string; text: string }>;
  /** The names of the tools in the latest request. */
  offered(): string[];
}

export async function openMcpWorld(): Promise<McpWorld> {
  const world = await openWorld();
  const agents = [{ name: "helper", model: "mock/claude-sonnet-5-6", instructions: "Help.", tools: ["wiki.*"] }];
  const rules = [{ name: "wiki", tool: "wiki.*", effect: "allow" }];
  return {
    ...world,
    connect: (entry) =>
      world.apply(JSON.stringify({ connectors: [{ name: "wiki", kind: "mcp", ...entry }], agents, rules })),
    async use(tool, input = {}) {
      world.mock.script(calls(`wiki__${tool}`, input), says("Done."));
      const run = await world.settled(await world.send("Go on."));
      const ended = (await world.events()).findLast((event) => event.type === "call.ended");
      if (run.status !== "done" || !ended) throw new Error(`The run is ${run.status}.`);
      return { status: ended.status, text: ended.text };
    },
    offered: () => world.mock.requests.at(-1)?.body?.tools?.flatMap((tool) => ("name" in tool ? tool.name : [])) ?? [],
  };
}

export async function startServer(options: MockMcpOptions): Promise<MockMcp> {
  const server = await startMockMcp(options);
  onTestFinished(() => server.close());
  return server;
}

/** What the issuer sends a browser back with. */
export async function authorize(caller: Caller, connector = "wiki"): Promise<Record<string, string>> {
  return followAuthorization((await beginCredential.call(caller, { connector })).url);
}

export async function signIn(caller: Caller, connector = "wiki"): Promise<unknown> {
  return finishCredential.call(caller, await authorize(caller, connector));
}
