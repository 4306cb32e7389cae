import { posix } from "node:path";
import { code, count, paragraphs } from "../markdown";
import type { Script } from "./play";
import { listFiles, moveFile } from "./workspace";

export const tillRollHeading = /Till roll, week (\d+)/;

/** The task "The early rule". Like a model, it keeps the rule only while the request holds it. */
export function* addUpTakings(message: string, everythingSaid: string): Script {
  const cents = [...message.matchAll(/\$(\d+)\.(\d\d)$/gm)].map(([, whole, part]) => Number(`${whole}${part}`));
  const sum = (cents.reduce((total, amount) => total + amount, 0) / 100).toLocaleString("en-US", {
    style: "currency",
    currency: "USD",
  });
  const takings = `Week ${tillRollHeading.exec(message)?.[1]} took **${sum}** in ${count(cents.length, "sale")}.`;
  if (!/\btidy up\b/i.test(message)) return takings;

  const spared = /\bleave the (\S+) folder alone\b/i.exec(everythingSaid)?.[1];
  const stale = (yield* listFiles()).items
    .map(({ path }) => path)
    .filter((path) => /price-list-last-year/.test(path) && !path.startsWith("old/"));
  const lines: string[] = [];
  for (const path of stale) {
    if (spared && path.startsWith(`${spared}/`))
      lines.push(`- I left ${code(path)} where it is, as you asked at the start.`);
    else lines.push(`- I moved ${code(path)} to ${code(yield* moveFile(path, `old/${posix.basename(path)}`))}.`);
  }
  return paragraphs(takings, lines.join("\n"));
}
