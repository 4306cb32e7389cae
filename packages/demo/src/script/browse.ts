import { bullets, code, count, paragraphs, plain } from "../markdown";
import type { Script } from "./play";
import { listFiles, searchFiles } from "./workspace";

export function* list(): Script {
  const { items, cut } = yield* listFiles();
  if (items.length === 0 && !cut) return "The workspace is empty. Drop a file into the chat and ask again.";
  return paragraphs(
    `The workspace holds ${cut ? "at least " : ""}**${count(items.length, "file")}**:`,
    bullets(items.map(({ path, size }) => `${code(path)} (${size})`)),
    cut && "The listing was cut short, so there are more.",
  );
}

export function* search(query: string): Script {
  const { items, cut, unsearched } = yield* searchFiles(query);
  if (items.length === 0 && !cut) {
    return paragraphs(`I found no ${code(query)} in the files. I match exact wording, in any case.`, unsearched);
  }
  const files = new Set(items.map(({ path }) => path)).size;
  return paragraphs(
    `I found ${code(query)} in ${cut ? "at least " : ""}**${count(files, "file")}**:`,
    bullets(
      items.map(({ path, line, text }) => code(path) + (line ? `, line ${line}: ${plain(text)}` : ", in its name")),
    ),
    cut && "The results were cut short, so there may be more.",
    unsearched,
  );
}
