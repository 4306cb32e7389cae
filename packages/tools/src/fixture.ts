import type { ToolContext, ToolOutput } from "@roundtrip/harness";
import { onTestFinished } from "vitest";
import { builtInTools, type ToolPorts } from "./catalog";
import { type MemoryWorkspace, memoryWorkspace } from "./workspace/memory";

interface Bench {
  workspace: MemoryWorkspace;
  /** Runs a tool with no gate in front of it, and keeps what it changes. */
  call(name: string, input: Record<string, unknown>, context?: Partial<ToolContext>): Promise<ToolOutput>;
  bytesOf(path: string): Promise<Uint8Array | undefined>;
}

/** For this test only, and in this process only: a program that it starts has the real limits. */
export function lower<Limits extends object>(limits: Limits, lowered: { [Name in keyof Limits]?: number }): void {
  const real = { ...limits };
  Object.assign(limits, lowered);
  onTestFinished(() => void Object.assign(limits, real));
}

export function openBench(files: Record<string, string | Uint8Array>, ports?: Omit<ToolPorts, "workspace">): Bench {
  const workspace = memoryWorkspace(files);
  const tools = builtInTools(["*"], { workspace, ...ports });
  return {
    workspace,
    async call(name, input, context) {
      const tool = tools.find((candidate) => candidate.name === name);
      if (!tool) throw new Error(`There is no tool ${name}.`);
      const output = await tool.run(input, {
        signal: new AbortController().signal,
        idempotencyKey: "key",
        inputText: JSON.stringify(input),
        mask: (text) => text,
        reading: () => "allow",
        ...context,
      });
      workspace.apply(output.changes ?? []);
      return output;
    },
    async bytesOf(path) {
      const file = await workspace.find(path);
      return file ? workspace.read(file) : undefined;
    },
  };
}
