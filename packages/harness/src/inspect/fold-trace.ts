import { type Delta, type EventOf, type Frame, type JournalEvent, textOf } from "../journal";
import { admitsTrouble, digestOf, startOf, tracedCall, tracedResult } from "./summaries";
import { passTime } from "./time";
import type { Trace, TracedCall, TracedRequest } from "./trace";

/** A trace whose lists are its own, so that a batch of any length copies them once. */
type Open = Trace & { requests: TracedRequest[]; calls: TracedCall[] };

/** Frames of other runs, and events that it has had already, are passed over. */
export function foldTrace(before: Trace, frames: readonly Frame[]): Trace {
  const trace: Open = { ...before, requests: [...before.requests], calls: [...before.calls] };
  let hasNews = false;
  for (const frame of frames) {
    const isEvent = "seq" in frame;
    if (isEvent && frame.seq <= trace.seq) continue;
    if (isEvent) trace.seq = frame.seq;
    if (frame.type === "context.edited" && trace.phase && frame.edit.kind !== "note" && frame.edit.kind !== "pin")
      trace.boundary = "edited";
    if (frame.runId !== trace.runId) continue;
    if (isEvent) apply(trace, frame);
    else if (frame.type !== "call.progress") stream(trace, frame);
    hasNews ||= isEvent;
  }
  // What is worked out from the lists stays good while only text streams.
  return hasNews ? trace : { ...trace, requests: before.requests, calls: before.calls };
}

function stream(trace: Open, { type, request, offset, text }: Delta): void {
  const open = trace.requests.at(-1);
  if (type !== "text.delta" || open?.n !== request || open.endedAt !== null || offset > trace.streamed.length) return;
  trace.streamed += text.slice(trace.streamed.length - offset);
}

function apply(trace: Open, event: JournalEvent): void {
  switch (event.type) {
    case "run.queued":
      trace.startedAt = event.at;
      trace.prompt = event.prompt ?? "";
      break;
    case "run.started":
      Object.assign(trace, unhindered("running"), { setup: { agent: event.agent, model: event.model } });
      break;
    case "run.waiting":
    case "run.paused":
    case "run.ended": {
      const status = "status" in event ? event.status : event.type === "run.paused" ? "paused" : "waiting";
      Object.assign(trace, { status, reason: event.reason ?? null, message: event.message ?? null });
      break;
    }
    case "run.woken":
    case "run.resumed":
      Object.assign(trace, unhindered("queued"));
      break;
    case "message.added":
      trace.prompt ||= startOf(event.text);
      trace.masked += event.masked ?? 0;
      if (trace.status === "waiting") Object.assign(trace, unhindered("queued"));
      break;
    case "thread.configured":
      trace.boundary = "configured";
      break;
    case "context.trimmed":
      trace.boundary = event.edit;
      break;
    case "context.compacted": {
      const { tokensBefore, tokensAfter, summary } = event;
      trace.boundary = "compacted";
      trace.compactions = [
        ...trace.compactions,
        { request: trace.requests.length + 1, tokensBefore, tokensAfter, lost: summary?.lost ?? [] },
      ];
      break;
    }
    case "request.started":
      startRequest(trace, event);
      break;
    case "request.replied":
    case "request.failed":
      endRequest(trace, event);
      break;
    default:
      if ("callId" in event) applyToCall(trace, event);
  }
  Object.assign(trace, passTime(trace, event));
}

function unhindered(status: Trace["status"]): Pick<Trace, "status" | "reason" | "message"> {
  return { status, reason: null, message: null };
}

function startRequest(trace: Open, event: EventOf<"request.started">): void {
  const { request: n, provider, model, maxTokens, makeup, at, price, reconstructed, purpose, format } = event;
  const contextTokens = event.contextTokens ?? trace.setup?.model.contextTokens ?? 0;
  trace.requests.push({
    ...{ n, model: `${provider}/${model}`, contextTokens, maxTokens, makeup, boundary: trace.boundary },
    ...{ startedAt: at, endedAt: null, usage: null, price, costMicroUsd: 0, estimated: false },
    ...{ reply: null, failure: null, reconstructed, purpose, format },
  });
  if (!purpose) trace.boundary = null;
}

function endRequest(trace: Open, event: EventOf<"request.replied" | "request.failed">): void {
  const open = trace.requests.pop();
  if (!open) return;
  const { at, usage = null, costMicroUsd, estimated = false } = event;
  const ended = { ...open, endedAt: at, usage, costMicroUsd: costMicroUsd ?? 0, estimated };
  trace.streamed = "";
  if (event.type === "request.failed") {
    trace.requests.push({ ...ended, failure: { ...event.failure, retryInMs: event.retryInMs ?? null } });
    return;
  }
  const text = textOf(event.blocks);
  trace.requests.push({
    ...ended,
    uncutTokens: event.promptCut?.expectedTokens,
    reply: { stop: event.stop, text: startOf(text), digest: digestOf(text), admitsTrouble: admitsTrouble(text) },
  });
  for (const block of event.blocks) if (block.type === "call") trace.calls.push(tracedCall(block, event.request));
}

function applyToCall(trace: Open, event: JournalEvent & { callId?: string }): void {
  const index = trace.calls.findLastIndex(({ id }) => id === event.callId);
  const call = trace.calls[index];
  if (call) trace.calls[index] = { ...call, ...changeOf(event) };
  if (event.type === "call.ended") trace.masked += event.masked ?? 0;
  if (event.type === "call.decided" && trace.status === "waiting") Object.assign(trace, unhindered("queued"));
}

function changeOf(event: JournalEvent): Partial<TracedCall> {
  switch (event.type) {
    case "call.judged":
      return { verdict: event.verdict };
    case "call.asked":
      return { status: "asking" };
    case "call.decided":
      return { status: "pending" };
    case "call.started":
      return { status: "running", startedAt: event.at };
    case "call.ended":
      return { status: event.status, endedAt: event.at, result: tracedResult(event) };
    case "call.delegated":
      return { subagents: event.subagents };
    case "call.settled":
      return { happened: event.happened };
    default:
      return {};
  }
}
