/** A model's text must not move the cursor, set the clipboard or turn a line around, least of all above a question. */
export function plain(text: string): string {
  return text.replace(
    /(?![\n\t])[\p{Cc}\p{Bidi_Control}]/gu,
    (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

export function oneLine(text: string): string {
  return plain(text.replace(/\s+/g, " "));
}

/** Into a file or a pipe, text goes as it is. */
export function print(text: string): void {
  process.stdout.write(process.stdout.isTTY ? plain(text) : text);
}

export function printJson(value: unknown): void {
  print(`${JSON.stringify(value)}\n`);
}

/** Beside the output, on standard error. */
export function remark(line: string): void {
  process.stderr.write(`${plain(line)}\n`);
}

export function dollars(microUsd: number): string {
  return `$${(microUsd / 1e6).toFixed(4)}`;
}

export function requestsInWords(count: number): string {
  return `${count} ${count === 1 ? "request" : "requests"}`;
}
