import { once } from "node:events";
import { buffer } from "node:stream/consumers";
import { decodeText } from "@roundtrip/tools";
import { Failure } from "../failure";
import { pipeWaitMs } from "../limits";
import { remark } from "./terminal";

interface Prompt {
  text: string;
  /** Standard input is there for answering approvals. Piped text never is by itself: a line of it may start with yes. */
  isInputFree: boolean;
}

/** The words, followed by whatever is piped in. */
export async function readPrompt(words: string[], isInputForAnswers: boolean, signal: AbortSignal): Promise<Prompt> {
  const given = words.filter((word) => word !== "-").join(" ");
  const hasDash = words.includes("-");
  const isInputFree = isInputForAnswers || (process.stdin.isTTY && !hasDash);
  const isPiped = !isInputFree && (hasDash || !given || (await startsSoon()));
  const text = [given, isPiped ? await readInput(signal) : ""].filter((part) => part.trim()).join("\n\n");
  if (!text) throw new Failure("The prompt is empty. Give one as an argument, or on standard input.");
  return { text, isInputFree };
}

/** A program that starts this one may leave its input open, and never write to it. */
async function startsSoon(): Promise<boolean> {
  try {
    await once(process.stdin, "readable", { signal: AbortSignal.timeout(pipeWaitMs) });
    return true;
  } catch {
    remark("· Nothing has come on standard input, so it is left out. Add - to wait for it.");
    return false;
  }
}

async function readInput(signal: AbortSignal): Promise<string> {
  if (process.stdin.readableEnded) return "";
  signal.addEventListener("abort", () => process.stdin.destroy());
  const text = decodeText(await buffer(process.stdin));
  if (text === null) throw new Failure("Standard input is not text. Add a file with --file.");
  return text;
}
