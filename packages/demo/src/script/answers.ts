import type { z } from "zod";
import type { Result } from "../conversation";
import { paragraphs, plain } from "../markdown";

/** What a connector's result says. A model has only its text to go by, and so has the script. */
export type Answer<Value> =
  { kind: "done"; value: Value; remarks: string | undefined } | { kind: "unknown" } | { kind: "failed"; why: string };

/** The lines that the harness puts before a result whose call an approver edited, or wrote a note on. */
const edit = /^\[An approver changed the arguments\./m;
const note = /^\[The approver's note: (".*")\]$/m;
const declined = /^Denied: the person who was asked declined this call\.(?: Their note: (".*"))?/;

export function readAnswer<Value>(result: Result | undefined, schema: z.ZodType<Value>): Answer<Value> {
  const text = result?.text ?? "";
  const lastLine = text.slice(text.lastIndexOf("\n") + 1);
  const parsed = schema.safeParse(parseJson(lastLine));
  if (parsed.success && !result?.isError) return { kind: "done", value: parsed.data, remarks: remarksIn(text) };
  if (lastLine.startsWith("The call was sent, but no answer came")) return { kind: "unknown" };
  return { kind: "failed", why: whyNot(text, lastLine) };
}

function remarksIn(text: string): string | undefined {
  const edited = edit.test(text) && "The approver changed my arguments before it went out.";
  return paragraphs(edited, noteOf(note.exec(text)?.[1])) || undefined;
}

function whyNot(text: string, lastLine: string): string {
  const refusal = declined.exec(text);
  if (refusal) return paragraphs("The call needed an approval, and it was declined.", noteOf(refusal[1]));
  if (/^Denied: the call needed an approval, and nobody gave one/.test(text)) {
    return "The call needed an approval, and nobody gave one in time.";
  }
  const cause = /^Denied: .*/.exec(text)?.[0] ?? lastLine;
  return paragraphs("The call came back with:", `> ${plain(cause)}`, remarksIn(text));
}

function noteOf(quoted: string | undefined): string | undefined {
  return quoted && `The approver's note:\n\n> ${plain(String(parseJson(quoted) ?? quoted))}`;
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
