import { secretPlaceholder, type Tool, type ToolContext, type ToolOutput } from "@roundtrip/harness";
import { z } from "zod";
import { parsePath } from "../workspace/path";
import type { Workspace } from "../workspace/workspace";
import type { Texts } from "./texts";

interface FilePorts {
  workspace: Workspace;
  texts: Texts;
}

export type FileToolContext = ToolContext & FilePorts;

export interface FileTool {
  name: string;
  on(ports: FilePorts): Tool;
}

/** A tool from one zod schema, which both tells the model what to send and normalises what it sent. */
export function fileTool<Input extends z.ZodObject>(definition: {
  name: string;
  description: string;
  effect: "read" | "write";
  input: Input;
  run(input: z.output<Input>, context: FileToolContext): Promise<ToolOutput>;
}): FileTool {
  const { input, run, ...described } = definition;
  const { $schema: _dialect, ...inputSchema } = z.toJSONSchema(input, { io: "input" });
  return {
    name: definition.name,
    on: (ports) => ({
      ...described,
      inputSchema,
      async run(raw, context) {
        const parsed = input.safeParse(raw);
        if (parsed.success) return run(parsed.data, { ...context, ...ports });
        const problems = parsed.error.issues.map(({ path, message }) => [...path, message].join(": "));
        return refusal("Invalid arguments", problems.join("\n"));
      },
    }),
  };
}

/** `summary` is for people; `text` tells the model what to try next. */
export function refusal(summary: string, text: string): ToolOutput {
  return { text, summary, isError: true };
}

export function normalizePath(input: string, context: z.RefinementCtx): string {
  const parsed = parsePath(input);
  if (parsed.ok) return parsed.path;
  context.addIssue(parsed.problem);
  return z.NEVER;
}

export function pathInput(description: string): z.ZodType<string, string> {
  return z.string().describe(description).transform(normalizePath);
}

/** Stored files hold the real secret. Writing back what the model saw instead would destroy it. */
export function refusePlaceholder(text: string): ToolOutput | undefined {
  if (!text.includes(secretPlaceholder)) return undefined;
  return refusal(
    "Holds a masked secret",
    `Nothing was changed: ${secretPlaceholder} stands for a secret that you cannot see, and writing it would lose ` +
      "the real value. Use edit_file on the text before or after the secret, or ask the person to fill it in.",
  );
}
