import { type FileAccess, secretPlaceholder, type Tool, type ToolContext, type ToolOutput } from "@roundtrip/harness";
import { z } from "zod";
import type { Documents } from "../documents/documents";
import { parsePath, rootPath } from "../workspace/path";
import { frozen, narrowed, type Workspace, type WorkspaceFile } from "../workspace/workspace";
import { placeChanges } from "./changes";
import { isSavedResult } from "./overflow";
import { refusal } from "./refusal";
import type { Texts } from "./texts";

export interface FilePorts {
  workspace: Workspace;
  documents: Documents;
  texts: Texts;
}

export interface FileToolContext extends ToolContext, FilePorts {
  /** Also the files that `workspace` hides from this person. They still take up names and room. */
  everything(): Promise<WorkspaceFile[]>;
}

export interface FileTool {
  name: string;
  fileKinds: FileAccess["kind"][];
  on(ports: FilePorts): Tool;
}

/** A tool from one zod schema, which both tells the model what to send and normalises what it sent. */
export function fileTool<Input extends z.ZodObject>(definition: {
  name: string;
  description: string;
  fileKinds: FileAccess["kind"][];
  input: Input;
  traits?: Partial<Pick<Tool, "effect" | "judgedAfter" | "timeoutMs">>;
  /** The files that the call would touch. `workspace` hides none. */
  touches(input: z.output<Input>, workspace: Workspace): FileAccess[] | Promise<FileAccess[]>;
  run(input: z.output<Input>, context: FileToolContext): Promise<ToolOutput>;
}): FileTool {
  const { input, touches, run, traits, ...described } = definition;
  const effect = traits?.effect ?? (definition.fileKinds.includes("write") ? "write" : "read");
  const { $schema: _dialect, ...inputSchema } = z.toJSONSchema(input, { io: "input" });
  return {
    name: definition.name,
    fileKinds: definition.fileKinds,
    on: (ports) => ({
      ...described,
      ...traits,
      effect,
      inputSchema,
      async prepare(raw) {
        const parsed = input.safeParse(raw);
        if (!parsed.success) return { ok: false, problem: problemsOf(parsed.error) };
        return { ok: true, input: parsed.data, files: await touches(parsed.data, ports.workspace) };
      },
      async run(raw, context) {
        const parsed = input.safeParse(raw);
        if (!parsed.success) return refusal("Invalid arguments", problemsOf(parsed.error));
        // The rest of a long result belongs to the call that made it, which has been judged already.
        const reading: ToolContext["reading"] = (path) => (isSavedResult(path) ? "allow" : context.reading(path));
        const whole = effect === "write" ? frozen(ports.workspace) : ports.workspace;
        const workspace = narrowed(whole, (path) => reading(path) !== "deny");
        const output = await run(parsed.data, {
          ...context,
          ...ports,
          reading,
          workspace,
          everything: () => whole.list(),
        });
        return placeChanges(output, whole, context);
      },
    }),
  };
}

function problemsOf({ issues }: z.ZodError): string {
  return issues.map(({ path, message }) => [...path, message].join(": ")).join("\n");
}

/** Taking a file away, or changing part of it, needs leave to read it too. */
export function readAndWrite(path: string, argument?: string): FileAccess[] {
  return [
    { kind: "read", path },
    { kind: "write", path, argument },
  ];
}

export function normalizePath(input: string, context: z.RefinementCtx): string {
  const parsed = parsePath(input);
  if (parsed.ok) return parsed.path;
  context.addIssue(parsed.problem);
  return z.NEVER;
}

/** Rules see the root where the model left the path out. */
export function folderInput(description: string): z.ZodType<string, string | undefined> {
  return pathInput(description)
    .optional()
    .transform((path) => path ?? rootPath);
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
