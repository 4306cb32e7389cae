/** What a test tells the mock to answer. One step serves one accepted request. */
export type Step = ReplyStep | FailStep | ReplayStep;

export type ReplyStep = { kind: "reply"; blocks: ScriptedBlock[]; options: ReplyOptions };
export type FailStep = { kind: "fail"; status: number; options: FailOptions };
export type ReplayStep = { kind: "replay"; sse: string };

export type ScriptedBlock =
  | { type: "text"; text: string }
  | { type: "thinking"; text: string }
  | { type: "redacted" }
  | { type: "call"; name: string; json: string; id: string | undefined };

export type Usage = {
  input_tokens: number;
  cache_creation_input_tokens: number;
  cache_read_input_tokens: number;
  cache_creation: { ephemeral_5m_input_tokens: number; ephemeral_1h_input_tokens: number };
  output_tokens: number;
};

export type Fault =
  /** Accept the request and never answer it. */
  | { holdHeaders: true }
  /** Send every frame without its `event:` line. */
  | { unnamedFrames: true }
  /** Interrupt after this many deltas. If the reply has fewer, interrupt just before its stop reason. */
  | { after: number; next: Interruption };

/**
 * `hang` goes silent, `close` ends the body cleanly, `reset` drops the connection and `error` sends an overloaded
 * event. A promise holds the stream until it settles, and the reply then goes on.
 */
export type Interruption = "hang" | "close" | "reset" | "error" | Promise<unknown>;

export type ReplyOptions = {
  /** By default `tool_use` if the reply holds a call, otherwise `end_turn`. */
  stopReason?: string;
  stopDetails?: object;
  /** Replaces the mock's own estimate, field by field. */
  usage?: Partial<Usage>;
  chunkChars?: number;
  chunkDelayMs?: number;
  fault?: Fault;
};

export type FailOptions = {
  type?: string;
  message?: string;
  errorCode?: string;
  headers?: Record<string, string>;
  /** Sent in place of the JSON error, as a proxy's HTML page would be. */
  body?: string;
};

export function text(content: string): ScriptedBlock {
  return { type: "text", text: content };
}

/** Signed by the mock. Like the real API, it sends the text empty unless the request's `display` shows thinking. */
export function thinking(content: string): ScriptedBlock {
  return { type: "thinking", text: content };
}

export function redacted(): ScriptedBlock {
  return { type: "redacted" };
}

/** A string is streamed as it is, even when it is cut off or not JSON. */
export function call(name: string, input: object | string = {}, id?: string): ScriptedBlock {
  if (typeof input === "string") return { type: "call", name, json: input, id };
  const json = JSON.stringify(input);
  // The API streams no argument text at all for a call without arguments.
  return { type: "call", name, json: json === "{}" ? "" : json, id };
}

export function replies(blocks: ScriptedBlock[], options: ReplyOptions = {}): Step {
  return { kind: "reply", blocks, options };
}

export function says(content: string, options?: ReplyOptions): Step {
  return replies([text(content)], options);
}

export function calls(name: string, input?: object | string, options?: ReplyOptions): Step {
  return replies([call(name, input)], options);
}

export function fails(status: number, options: FailOptions = {}): Step {
  return { kind: "fail", status, options };
}

/** Sends the stream untouched. Its signatures are not the mock's, so the mock will refuse them if they come back. */
export function replays(sse: string): Step {
  return { kind: "replay", sse };
}
