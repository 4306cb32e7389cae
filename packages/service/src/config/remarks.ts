import { limits } from "../limits";
import { ServiceError } from "../platform/errors";
import type { Path } from "./fields";

/** A problem or a warning about the value at `path` in a config file. */
export interface Remark {
  path: Path;
  message: string;
}

export interface Located {
  line: number;
  message: string;
}

/** Remarks about the parts of a value, as remarks about the whole that holds it at `path`. */
export function within(path: Path, remarks: readonly Remark[]): Remark[] {
  return remarks.map((remark) => ({ ...remark, path: [...path, ...remark.path] }));
}

export function inLineOrder(remarks: readonly Located[]): string[] {
  const lines = remarks.toSorted((a, b) => a.line - b.line).map(({ line, message }) => `line ${line}: ${message}`);
  return [...new Set(lines)];
}

/** One problem a line. */
export function refusal(problems: readonly Located[]): ServiceError {
  const lines = inLineOrder(problems);
  const shown = lines.slice(0, limits.configProblemsShownMax);
  if (lines.length > shown.length) shown.push(`There are ${lines.length - shown.length} more problems after these.`);
  return new ServiceError("invalid_input", shown.join("\n"));
}
