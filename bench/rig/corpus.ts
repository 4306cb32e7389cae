import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { fromRoot } from "../../scripts/paths";

const textChars = 4_096;

export const nameOf = (index: number): string => `${index}.txt`;
export const pathOf = (index: number): string => `texts/${nameOf(index)}`;

/** Distinct stretches of real prose and code: the manuals of the installed packages, which the lockfile fixes. */
export function realTexts(count: number): string[] {
  const texts = new Set<string>();
  for (const file of manualsIn(fromRoot("node_modules"))) {
    const text = readFileSync(file, "utf8").replace(/[^\n -~]/g, "");
    for (let start = 0; start + textChars <= text.length; start += textChars) {
      if (texts.add(text.slice(start, start + textChars)).size === count) return [...texts];
    }
  }
  throw new Error(`The installed packages hold only ${texts.size} such texts, and ${count} are needed.`);
}

function* manualsIn(folder: string): Generator<string> {
  for (const entry of readdirSync(folder, { withFileTypes: true }).sort((a, b) => (a.name < b.name ? -1 : 1))) {
    if (entry.isDirectory()) yield* manualsIn(path.join(folder, entry.name));
    else if (entry.isFile() && /\.mdx?$/.test(entry.name)) yield path.join(folder, entry.name);
  }
}
