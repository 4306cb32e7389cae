import { type StructuredPatchHunk, structuredPatch } from "diff";
import { limits } from "../limits";

export interface DiffLine {
  kind: "same" | "added" | "removed";
  /** In the old text for a removed line, and otherwise in the new. */
  number: number;
  text: string;
}

export type Diff =
  | { kind: "text"; hunks: DiffLine[][]; added: number; removed: number; isCut: boolean }
  | { kind: "binary" }
  | { kind: "tooLarge" };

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
