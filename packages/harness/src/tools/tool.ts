import type { Image, ToolSpec } from "../journal/blocks";
import type { Taint } from "../journal/taint";
import type { CallResult, FileAccess, FileChange, Subagent } from "../journal/values";
import type { Subject } from "../policy/judge";
import type { Effect } from "../policy/rule";

export interface Tool extends ToolSpec {
  /** The name that rules and people use, such as `shop.refund`, where `name` had to be made safe for providers. */
  ruleName?: string;
  /**
   * What running it does, which decides how it may overlap and be repeated.
   * - `read`: changes nothing. Reads overlap, and run again after a crash.
   * - `write`: changes the workspace only, through `changes`, which commit with the result and so happen once.
   * - `outside`: acts on the world. Not repeated: without an answer, its outcome is unknown.
   */
  effect: "read" | "write" | "outside";
  /** It reaches another system, if only to look. A replay answers it from the record. */
  external?: boolean;
  /** For an outside action that is harmless to send again under the same `idempotencyKey`. After a crash, it is. */
  idempotent?: boolean;
  /** For a write whose changes are known only once it has run. They are judged then, and kept all or none. */
  judgedAfter?: boolean;
  timeoutMs?: number;
  /** Its results may hold text that outsiders wrote. They taint the thread. */
  untrusted?: boolean;
  /** The argument that holds the web address that it fetches. Rules can ask where that address came from. */
  addressArgument?: string;
  /** What every call of it does to some file. */
  fileKinds?: readonly FileAccess["kind"][];
  /** Gives the arguments their one spelling, and names the files that the call would touch. It changes nothing. */
  prepare?(input: Record<string, unknown>): Promise<Prepared>;
  /** `input` has passed `inputSchema` and `prepare`. */
  run(input: Record<string, unknown>, context: ToolContext): Promise<ToolOutput>;
}

export type Prepared =
  { ok: true; input: Record<string, unknown>; files?: FileAccess[] } | { ok: false; problem: string };

export function ruleNameOf(tool: Tool): string {
  return tool.ruleName ?? tool.name;
}

/** What rules can know of a tool before any call. */
export function toSubject(tool: Tool): Required<Pick<Subject, "traits">> & Subject {
  const traits = { isOutside: tool.effect === "outside", fetches: tool.addressArgument !== undefined };
  return { tool: ruleNameOf(tool), fileKinds: tool.fileKinds, traits };
}

export interface ToolContext {
  signal: AbortSignal;
  /** A UUID that is the same for every attempt at this call, and for no other call. */
  idempotencyKey: string;
  /** The JSON text that `input` was parsed from, which still has every digit of a long number. */
  inputText: string;
  /** The harness masks every result. A tool that shortens text itself masks it first, so that no secret is halved. */
  mask(text: string): string;
  /** A file that is denied must seem not to exist. One that would need an approval may be named, but not opened. */
  reading(path: string): Effect;
  /** The content that a folder's file had when the model last read or wrote it. */
  lastSeen?(path: string): string | undefined;
  /** When this tool first ran in the thread, in milliseconds since 1970. */
  firstUsedAt?: number;
  /** Whether the model can be shown pictures. */
  vision?: boolean;
  /** Tells whoever is watching how far the call has got. Nothing of it is recorded. */
  progress?(progress: { done: number; total?: number; message?: string }): void;
  /** For a tool that starts subagents, which take these over. */
  parent?: Parentage;
}

export interface Parentage {
  callId: string;
  taint: Taint | undefined;
  /** Those of the web addresses in a text that a person or a page has supplied. */
  suppliedIn(text: string): string[];
  /** Of the run's limits. */
  used: { microUsd: number; tokens: number };
  /** Of the instructions and the tools. */
  setupBytes: number;
  pins(): string[];
  /** A person has resumed the run since this call last rested. */
  isResumed: boolean;
}

/** A change to one file. `content` is absent for a deletion, and when the workspace already holds those bytes. */
export interface FileWrite extends FileChange {
  content?: Uint8Array;
}

export interface ToolOutput {
  text: string;
  /** The tool's own words, which go ahead of `text`. They are never cut, and stay outside the frame of untrusted text. */
  before?: string;
  isError?: boolean;
  /** It looked for something and found nothing, which `text` says in words. */
  isEmpty?: boolean;
  /** For an outside action that got no answer: whether it certainly never left, or may have arrived. */
  delivery?: "unsent" | "unanswered";
  /** A few words for people, such as "38 lines". */
  summary?: string;
  changes?: FileWrite[];
  /** Each at most `imageBytesMax` and `imageSidePixelsMax`. */
  images?: { mediaType: Image["mediaType"]; content: Uint8Array }[];
  saw?: CallResult["saw"];
  /** This one result may hold text that outsiders wrote. */
  untrusted?: true;
  /** It passes on text from a thread with this taint. */
  relays?: Taint;
  replayed?: true;
  spent?: CallResult["spent"];
  /** The runs that the call has started. */
  subagents?: Subagent[];
  /** The call has no result yet, and `text` says why. The run lets go of its worker, and the call is made again later. */
  unfinished?: "waiting" | "paused";
  /** For a tool that can page. With it, `text` may be just the start of the result. */
  paging?: {
    /** The length of the whole result, counted from the start of `text`. */
    totalChars: number;
    /** Tells the model how to get what follows the first `keptChars` of `text`. */
    advice(keptChars: number): string;
  };
}

/** Keeps a result that was too long to send whole, and says how the model can read the rest. */
export type Overflow = (callId: string, text: string, keptChars: number) => { change: FileWrite; advice: string };
