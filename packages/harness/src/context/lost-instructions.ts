import { finderOf } from "../inspect/phrase";
import type { Summary } from "../journal/edits";
import { limits } from "../limits";
import type { Message, Note } from "./history";

/** English only. A statement such as "it never came" does not match, because an order opens its clause. */
const ordering =
  /(?:^|[,:;–—] |\b(?:and|but|please|you) )(?:never|always|do not|don['’]t|avoid|make sure|only (?:ever|use)|leave\b.{1,80}\b(?:alone|untouched|as (?:it is|they are)))\b|\b(?:must|under no circumstances)\b/i;

/** The sentences of `gone` that read like standing instructions, and that the `remaining` text does not repeat. */
export function lostInstructions(gone: readonly (Message | Note)[], remaining: string): Summary["lost"] {
  const lost: Summary["lost"] = [];
  for (const { id, text } of gone) {
    for (const line of text.split(/(?<=[.!?])\s+|\n+/)) {
      const sentence = line.replace(/^[\s*•-]+/, "").trim();
      if (sentence.length > limits.instructionSentenceCharsMax || sentence.endsWith("?")) continue;
      const order = ordering.exec(sentence);
      if (!order) continue;
      // What leads up to an order, such as "One more thing:", need not be repeated with it.
      const gist = /^\w/.test(order[0]) ? sentence : sentence.slice(order.index + 2);
      if (finderOf(gist.replace(/[.!]+$/, ""))(remaining) || lost.some((known) => known.sentence === sentence))
        continue;
      if (lost.push({ message: id, sentence }) === limits.lostInstructionsMax) return lost;
    }
  }
  return lost;
}
