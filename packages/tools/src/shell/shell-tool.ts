import type { FileAccess, FileWrite, ToolOutput } from "@roundtrip/harness";
import { z } from "zod";
import { refuseUnwarned } from "../files/changes";
import { type FileTool, type FileToolContext, fileTool, pathInput } from "../files/file-tool";
import { nameSome } from "../files/find";
import { limits } from "../limits";
import { counted, megabytes } from "../text/strings";
import { changesAfter } from "./aftermath";
import { copyFor } from "./copy";
import { type Cap, convertedRoot, type Engine, workspaceRoot } from "./engine";

export const shellName = "shell";

const paths = (description: string): z.ZodOptional<z.ZodArray<z.ZodType<string, string>>> =>
  z
    .array(pathInput("A file or folder, relative to the workspace."))
    .max(limits.shellPathsMax)
    .optional()
    .describe(description);

const Input = z.strictObject({
  command: z.string().min(1).max(limits.commandCharsMax).describe("The bash script to run. It may have several lines."),
  convert: paths(`Files and folders whose documents the command needs as text or CSV, under ${convertedRoot}.`),
  only: paths("Copy just these files and folders. By default, the whole workspace is copied."),
  seconds: z
    .int()
    .min(1)
    .max(limits.commandSecondsMax)
    .optional()
    .describe(`The time limit. By default ${limits.commandSecondsDefault}.`),
});
type Input = z.output<typeof Input>;

export function shellTool(engine: Engine): FileTool {
  return fileTool({
    name: shellName,
    description:
      `Run a bash script on a copy of the workspace, in ${workspaceRoot}, to count, join, compare or rename many files ` +
      `or rows at once. The engine is ${engine.name}: ${engine.programs}. There is no network and nothing can be ` +
      "installed. Each call starts afresh; only the files that it makes, changes or deletes in the workspace are kept, " +
      "all or none, and may need an approval. Use /tmp for scratch files. PDF, Office and ZIP files are binary there, so " +
      `name them in convert: a.pdf, a.docx and a.pptx then appear as ${convertedRoot}/a.pdf.txt and so on, each sheet as ` +
      `${convertedRoot}/a.xlsx/Sheet.csv, an archive's files under ${convertedRoot}/a.zip/, and text in any encoding as UTF-8 in ` +
      `${convertedRoot}/a.csv. To deliver a workbook, write CSV and pass it to write_file in from. Limits: ` +
      `${megabytes(limits.shellMemoryBytesMax)} of memory, ${megabytes(limits.shellOutputBytesMax)} of output. Example: {"command": ` +
      `"grep -H Total ${convertedRoot}/invoices/*.txt > totals.txt", "convert": ["invoices"]}.`,
    // Leave to run it needs a rule on the tool itself. What it may read and keep is for the file rules to say.
    fileKinds: [],
    traits: { effect: "write", judgedAfter: true, timeoutMs: limits.commandSecondsMax * 1000 + limits.shellMarginMs },
    input: Input,
    // A file that is named by itself is asked for. A folder gives what in it needs no asking.
    async touches({ only = [], convert = [] }, workspace) {
      const named = new Set([...only, ...convert]);
      const files = named.size > 0 ? await workspace.list() : [];
      return files.filter(({ path }) => named.has(path)).map(({ path }): FileAccess => ({ kind: "read", path }));
    },
    run: (input, context) => runCommand(engine, input, context),
  });
}

async function runCommand(engine: Engine, input: Input, context: FileToolContext): Promise<ToolOutput> {
  const { command: script, seconds = limits.commandSecondsDefault } = input;
  const { signal } = context;
  const copy = await copyFor(input, context);
  if ("text" in copy) return copy;
  const { copied, remarks, ...files } = copy;
  const outcome = await engine.run(
    { script, ...files, timeoutMs: seconds * 1000, memoryBytes: limits.shellMemoryBytesMax },
    signal,
  );

  // Ahead of the output, which may be cut.
  const report = (...lines: (string | false)[]): string =>
    [...[...remarks, ...lines].filter(Boolean).map((line) => `[${line}]`), outcome.output].filter(Boolean).join("\n");
  if (outcome.kind === "capped") {
    const { summary, advice } = wordsFor(outcome.cap, seconds);
    return { isError: true, summary, text: report(`The command was ended, and changed nothing. ${advice}`) };
  }
  const { status, skipped } = outcome;
  const changes = await changesAfter(outcome, { script, copied, everything: await context.everything(), signal });
  const notKept = (refused: ToolOutput): ToolOutput => ({
    ...refused,
    text: report(`None of the command's changes were kept. ${refused.text}`),
  });
  if (!Array.isArray(changes)) return notKept(changes);
  const written = new Set(changes.filter(({ sha256 }) => sha256).map(({ path }) => path));
  const unwarned = refuseUnwarned(
    copied.filter(({ path }) => written.has(path)),
    context,
  );
  if (unwarned) return notKept(unwarned);
  return {
    isError: status !== 0,
    changes,
    summary:
      [status !== 0 && `Exit status ${status}`, changes.length > 0 && `${counted(changes.length, "file")} changed`]
        .filter(Boolean)
        .join(", ") || "No files changed",
    text: report(
      status !== 0 && `Exit status ${status}.`,
      describe(
        "Wrote",
        changes.filter(({ sha256 }) => sha256),
      ),
      describe(
        "Deleted",
        changes.filter(({ sha256 }) => !sha256),
      ),
      skipped.length > 0 && `Not kept, because a workspace holds only plain files: ${nameSome(skipped)}.`,
    ),
  };
}

function describe(verb: string, changes: readonly FileWrite[]): string | false {
  return changes.length > 0 && `${verb} ${nameSome(changes.map(({ path }) => path))}.`;
}

function wordsFor(cap: Cap, seconds: number): { summary: string; advice: string } {
  const words: Record<Cap, [summary: string, advice: string]> = {
    time: [
      "Out of time",
      `It ran for more than ${seconds} s. Look for an endless loop, or set seconds, up to ${limits.commandSecondsMax}.`,
    ],
    memory: [
      "Out of memory",
      `It used more than ${megabytes(limits.shellMemoryBytesMax)} of memory. Work line by line, or on fewer files at once.`,
    ],
    processes: [
      "Too many processes",
      `It ran more than ${limits.shellProcessesMax} processes at once. Run fewer side by side.`,
    ],
    output: [
      "Too much output",
      `It printed more than ${megabytes(limits.shellOutputBytesMax)}. Send the output to a file, or use head.`,
    ],
    files: ["Too many files", `It made more than ${limits.shellEntriesMax} files and folders.`],
    scratch: [
      "Out of space",
      `It wrote more than ${megabytes(limits.shellScratchBytes)}, counting /tmp. Delete scratch files once they are used, or use pipes.`,
    ],
    "system folder": [
      "Out of space",
      `It filled /run or /dev/shm, which hold ${megabytes(limits.shellSystemFolderBytes)} each. Keep scratch files in /tmp.`,
    ],
    changes: [
      "Too much written",
      `It changed more than ${megabytes(limits.shellChangesBytesMax)} of files. Change fewer at once, and keep scratch files in /tmp.`,
    ],
  };
  const [summary, advice] = words[cap];
  return { summary, advice };
}
