// How the harness speaks to the model.

export function fromHarness(text: string): string {
  return `<harness>${text}</harness>`;
}

/** Other people's words must not be able to close a note and speak as the harness. */
export function quote(text: string): string {
  return JSON.stringify(text).replaceAll("<", "\\u003c");
}

/** The same for a long text, which keeps its lines and all else but the tags that could pass for ours. */
export function enclose(tag: string, text: string): string {
  const ours =
    /<(?=\s*\/?\s*(?:harness|summary|transcript|instructions|person|note|reply|call|result|pinned|answer)\b)/gi;
  return `<${tag}>\n${text.replace(ours, "&lt;")}\n</${tag}>`;
}

/** Never ends in the first half of a surrogate pair. */
export function keepStart(text: string, chars: number): string {
  const start = text.slice(0, chars);
  return start.isWellFormed() ? start : start.slice(0, -1);
}

/** Keeps the end too, where a long text tends to have its conclusion. */
export function shorten(text: string, chars: number): string {
  if (text.length <= chars) return text;
  const end = text.slice(-Math.ceil(chars / 4)).toWellFormed();
  return `${keepStart(text, chars - end.length)}\n[… ${text.length - chars} characters left out …]\n${end}`;
}
