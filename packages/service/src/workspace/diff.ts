import { type StructuredPatchHunk, structuredPatch } from "diff";
import { z } from "zod";
import { limits } from "../limits";

const DiffLine = z.object({
  kind: z.enum(["same", "added", "removed"]),
  number: z.int().describe("In the old text for a removed line, and otherwise in the new."),
  text: z.string(),
});
export type DiffLine = z.output<typeof DiffLine>;

export const Diff = z.discriminatedUnion("kind", [
  z.object({
    kind: z.literal("text"),
    hunks: z.array(z.array(DiffLine)),
    added: z.int(),
    removed: z.int(),
    isCut: z.boolean(),
  }),
  z.object({ kind: z.literal("binary") }),
  z.object({ kind: z.literal("tooLarge") }),
]);
export type Diff = z.output<typeof Diff>;

/** What is left for the diffs of one call. Each takes its share. */
interface Allowance {
  bytes: number;
  lines: number;
  ms: number;
}

export function diffAllowance(): Allowance {
  return { bytes: limits.diffBytesMax, lines: limits.diffLinesMax, ms: limits.diffMs };
}

export function diffOf(before: string, after: string, allowance: Allowance): Diff {
  const started = performance.now();
  const options = { context: limits.diffContextLines, stripTrailingCr: true, timeout: allowance.ms };
  const patch = allowance.ms > 0 && structuredPatch("", "", before, after, "", "", options);
  allowance.ms -= performance.now() - started;
  if (!patch) return { kind: "tooLarge" };

  const whole = patch.hunks.map(linesOf);
  const lines = whole.flat();
  const count = (kind: DiffLine["kind"]): number => lines.filter((line) => line.kind === kind).length;
  const hunks = whole.flatMap((hunk) => {
    const kept = hunk.slice(0, allowance.lines);
    allowance.lines -= kept.length;
    return kept.length > 0 ? [kept] : [];
  });
  const kept = hunks.flat();
  const isCut = kept.length < lines.length || kept.some(({ text }) => text.length > limits.diffLineCharsMax);
  return {
    kind: "text",
    hunks: hunks.map((hunk) => hunk.map(shortened)),
    added: count("added"),
    removed: count("removed"),
    isCut,
  };
}

function linesOf({ oldStart, newStart, lines }: StructuredPatchHunk): DiffLine[] {
  let [inOld, inNew] = [oldStart, newStart];
  return lines.flatMap((line): DiffLine | [] => {
    const text = line.slice(1);
    if (line[0] === "-") return { kind: "removed", number: inOld++, text };
    if (line[0] === "+") return { kind: "added", number: inNew++, text };
    // The remark that a file does not end in a line break.
    if (line[0] === "\\") return [];
    inOld++;
    return { kind: "same", number: inNew++, text };
  });
}

function shortened(line: DiffLine): DiffLine {
  if (line.text.length <= limits.diffLineCharsMax) return line;
  return { ...line, text: `${line.text.slice(0, limits.diffLineCharsMax).toWellFormed()}…` };
}
