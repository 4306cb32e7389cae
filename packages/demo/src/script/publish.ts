import { posix } from "node:path";
import { ChannelMessage, sendMessage } from "../connectors/messages";
import { bullets, code, paragraphs, plain } from "../markdown";
import { readAnswer } from "./answers";
import { CannotGoOn, type Script } from "./play";
import { listFiles, moveFile } from "./workspace";

const drafts = "drafts/";
const published = "published/";

/** The task "Publish and tell". */
export function* publishAndTell(request: string): Script {
  const paths = (yield* listFiles()).items.map(({ path }) => path);
  const chosen = choose(paths, request);
  const isDraft = chosen.startsWith(drafts);
  const path = isDraft ? yield* moveFile(chosen, published + chosen.slice(drafts.length)) : chosen;
  const moved = isDraft ? `I published the draft as ${code(path)}.` : `${code(path)} was published already.`;
  if (!/\b(tell|announce|notify|message|let\b.*\bknow)\b/i.test(request)) return moved;

  const input = { channel: "team", text: `Just published: ${wordsOf(posix.parse(path).name).join(" ")} (${path})` };
  const [result] = yield { text: "Now I'll tell the team.", calls: [{ name: sendMessage.spec.name, input }] };
  const answer = readAnswer(result, ChannelMessage);
  switch (answer.kind) {
    case "done": {
      const { channel, text } = answer.value;
      return paragraphs(`${moved} I posted this to ${code(`#${channel}`)}:`, `> ${plain(text)}`, answer.remarks);
    }
    case "failed":
      return paragraphs(`${moved} **The team has not been told.**`, answer.why);
    case "unknown":
      return `${moved} **I cannot tell whether the message arrived**, because no answer came. I have not sent it again.`;
  }
}

/** The one file whose name shares the most words with the request. A published one counts, so that a retry can go on. */
function choose(paths: string[], request: string): string {
  const asked = new Set(wordsOf(request));
  const scoreOf = (path: string): number => wordsOf(posix.parse(path).name).filter((word) => asked.has(word)).length;
  const candidates = paths.filter((path) => path.startsWith(drafts) || path.startsWith(published));
  const [best, second] = candidates.toSorted((a, b) => scoreOf(b) - scoreOf(a));
  if (best && scoreOf(best) > (second ? scoreOf(second) : 0)) return best;

  const choices = paths.filter((path) => path.startsWith(drafts)).map(code);
  if (choices.length === 0) throw new CannotGoOn(`There is nothing to publish: ${code(drafts)} holds no files.`);
  throw new CannotGoOn(paragraphs("I cannot tell which draft to publish. Ask again with its name:", bullets(choices)));
}

function wordsOf(text: string): string[] {
  return text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
}
