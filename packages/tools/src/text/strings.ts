export const lineEnd = /\r\n|\r|\n/;

export function withLf(text: string): string {
  return text.replace(/\r\n?/g, "\n");
}

/** A last line counts whether or not a line end closes it. */
export function countLines(lfText: string): number {
  let lines = lfText === "" || lfText.endsWith("\n") ? 0 : 1;
  for (let at = lfText.indexOf("\n"); at >= 0; at = lfText.indexOf("\n", at + 1)) lines += 1;
  return lines;
}

/** Steps back from the middle of a surrogate pair, so that a cut there leaves no half emoji. */
export function characterStart(text: string, index: number): number {
  return (text.codePointAt(index - 1) ?? 0) > 0xffff ? index - 1 : index;
}

export function escapeRegExp(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
}

export function counted(count: number, one: string, many = `${one}s`): string {
  return `${count} ${count === 1 ? one : many}`;
}

export function megabytes(bytes: number): string {
  return `${Math.ceil(bytes / 2 ** 20).toLocaleString("en")} MB`;
}
