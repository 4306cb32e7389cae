import { limits } from "../limits";
import { count } from "../markdown";
import type { Reply } from "./play";

/** Null unless the text asks for a summary. Like a careless model, it keeps what was answered and forgets what was asked. */
export function summaryFor(text: string): Reply | null {
  if (!text.startsWith("<harness>Summarise this")) return null;
  const within = (tag: string): string[] =>
    [...text.matchAll(new RegExp(`<${tag}>\\n([^]*?)\\n</${tag}>`, "g"))].map(([, inner = ""]) => inner);
  const earlier = within("summary").flatMap((summary) => summary.match(/^- .*/gm) ?? []);
  const replies = within("reply").map(
    (reply) => `- ${reply.replace(/\s+/g, " ").slice(0, limits.quotedCharsMax).toWellFormed()}`,
  );
  const lead = `The person sent ${count(within("person").length, "message")}, and the agent made ${count(within("call").length, "call")}. It said:`;
  return { text: [lead, ...[...earlier, ...replies].slice(-limits.summaryLinesMax)].join("\n"), calls: [] };
}
