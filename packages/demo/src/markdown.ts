import type Big from "big.js";
import { limits } from "./limits";

function oneLine(text: string): string {
  const characters = [...text.replace(/\s+/g, " ").trim()];
  const kept = characters.slice(0, limits.quotedCharsMax).join("");
  return characters.length > limits.quotedCharsMax ? `${kept}…` : kept;
}

/** Text from a file or a person, made to show as it was written rather than as Markdown. */
export function plain(text: string): string {
  return oneLine(text).replace(/[\\`*_[\]<>|~&]|^[#+-]/g, "\\$&");
}

export function code(text: string): string {
  const line = oneLine(text);
  const longestRun = Math.max(0, ...(line.match(/`+/g) ?? []).map((run) => run.length));
  const fence = "`".repeat(longestRun + 1);
  return longestRun > 0 ? `${fence} ${line} ${fence}` : `${fence}${line}${fence}`;
}

export function count(n: number, noun: string): string {
  return `${n.toLocaleString("en-US")} ${noun}${n === 1 ? "" : "s"}`;
}

export function dollars(amount: Big | number): string {
  return Number(amount.toString()).toLocaleString("en-US", { style: "currency", currency: "USD" });
}

export function inWords(items: string[]): string {
  return new Intl.ListFormat("en-GB").format(items);
}

export function lineNumbers(lines: number[]): string {
  const named = lines.slice(0, limits.namedLinesMax).map(String);
  const rest = lines.length > named.length ? [`${lines.length - named.length} more`] : [];
  return `${lines.length === 1 ? "line" : "lines"} ${inWords([...named, ...rest])}`;
}

export function bullets(items: string[]): string {
  const shown = items.slice(0, limits.listedItemsMax);
  const rest = items.length > shown.length ? [`… and ${items.length - shown.length} more`] : [];
  return [...shown, ...rest].map((item) => `- ${item}`).join("\n");
}

export function paragraphs(...parts: (string | false | undefined)[]): string {
  return parts.filter(Boolean).join("\n\n");
}
