import { bullets, code, count, inWords, paragraphs, plain } from "../markdown";
import type { Script } from "./play";
import { listFiles, readFiles } from "./workspace";

export const delivery = /\b(deliver(y|ies)|shipments?)\b/i;
export const moved = /\b(mov(ed?|es|ing)|postpon|reschedul|delay|pushed|brought forward)/i;
const negated = /(\bnot|\bnever|n['’]t)\s+(be(en)?\s+)?(mov|postpon|reschedul|delay|push)|\bno deliver/i;

/** The task "Find the note". */
export function* findMovedDelivery(): Script {
  const { items, cut } = yield* listFiles();
  const texts = items.map(({ path }) => path).filter((path) => /\.(md|txt)$/i.test(path));
  const notes = texts.filter((path) => /note|meeting|minutes/i.test(path));
  if (texts.length === 0) return "I found no notes (`.md` or `.txt` files) to read.";

  const { files, problems } = yield* readFiles(notes.length > 0 ? notes : texts);
  const findings = files.map(({ path, text }) => ({ path, lines: text.split("\n").filter(movesDelivery) }));
  const others = findings.filter(({ lines }) => lines.length === 0).map(({ path }) => code(path));
  const answers = findings.flatMap(({ path, lines }) =>
    lines.map((line) => `**${code(path)}** moved a delivery:\n\n> ${plain(line.replace(/^\s*[-*]\s+/, ""))}`),
  );
  return paragraphs(
    ...answers,
    others.length > 0 && `I found no moved delivery in ${inWords(others)}.`,
    problems.length > 0 && `I could not check ${count(problems.length, "note")}:\n\n${bullets(problems)}`,
    cut && "The list of files was cut short, so I may have missed a note.",
  );
}

function movesDelivery(line: string): boolean {
  return delivery.test(line) && moved.test(line) && !negated.test(line);
}
