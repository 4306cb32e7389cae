import type { JournalEvent } from "../journal";
import type { Phase, Trace } from "./trace";

type Timing = Pick<Trace, "time" | "phase" | "phaseSince" | "waits">;

/** Books the time up to `event`, which `trace` has otherwise had already. Every moment goes to exactly one phase. */
export function passTime(trace: Trace, event: JournalEvent): Timing {
  const { phase: was, phaseSince, waits } = trace;
  if (was === null && event.type !== "run.queued") return { time: trace.time, phase: was, phaseSince, waits };
  // Events come from several machines, whose clocks may differ.
  const at = Math.max(phaseSince, event.at);
  const phase = phaseOf(trace);
  const last = waits.at(-1);
  const passed = { time: timeAt(trace, at), phase, phaseSince: at };
  if (phase === "person" && was !== "person") return { ...passed, waits: [...waits, { from: at, to: null }] };
  if (phase !== "person" && last?.to === null) return { ...passed, waits: waits.with(-1, { ...last, to: at }) };
  return { ...passed, waits };
}

function phaseOf({ status, reason, requests, calls }: Trace): Phase | null {
  if (status === "done" || status === "stopped" || status === "failed") return null;
  if (status === "paused" || reason === "approval") return "person";
  if (reason === "subagents") return "tools";
  const latest = requests.at(-1);
  if (status !== "running" || !latest) return "queue";
  if (latest.endedAt === null || typeof latest.failure?.retryInMs === "number") return "model";
  const open = calls.findLast((call) => call.request < latest.n || call.status === "running");
  return open?.request === latest.n ? "tools" : "queue";
}

/** With the phase in hand counted up to `now`. */
export function timeAt({ time, phase, phaseSince }: Timing, now: number): Trace["time"] {
  return phase ? { ...time, [phase]: time[phase] + Math.max(0, now - phaseSince) } : time;
}

export function totalMs(time: Trace["time"]): number {
  return time.queue + time.model + time.tools + time.person;
}

/** The time from the run's start to `moment`, without the waits for a person: beside a night, steps would be specks. */
export function workedMsAt({ startedAt, waits }: Pick<Trace, "startedAt" | "waits">, moment: number): number {
  const waited = waits.reduce((sum, { from, to }) => sum + Math.max(0, Math.min(moment, to ?? moment) - from), 0);
  return Math.max(0, moment - startedAt - waited);
}
