import { setTimeout as sleep } from "node:timers/promises";
import type { Frame } from "@roundtrip/harness/journal";
import type { getRun } from "@roundtrip/service";
import { runPollMs } from "../limits";
import type { Api, ResultOf } from "./api";
import type { Approver } from "./approvals";
import { framesOf } from "./events";

interface Following {
  threadId: string;
  runId: string;
  approver: Approver;
  /** Goes on through a pause, and through an approval while nobody is at the prompt. */
  isPatient: boolean;
  onFrame(frame: Frame): void;
}

/** Follows a run until it has ended, or needs someone who is not here. */
export async function follow(api: Api, following: Following, stopSignal: AbortSignal): Promise<void> {
  const { threadId, runId, approver, isPatient, onFrame } = following;
  const over = new AbortController();
  const signal = AbortSignal.any([over.signal, stopSignal]);
  const family = new Set([runId]);
  let isHeldUp = false;
  const reportOf = (id: string): Promise<ResultOf<typeof getRun>> =>
    api.call<typeof getRun>("GET", `/runs/${id}`, { signal });

  async function listen(): Promise<void> {
    for await (const frame of framesOf(api, threadId, signal)) {
      if (frame.runId !== runId) continue;
      onFrame(frame);
      if (frame.type === "run.ended") return;
      if (frame.type === "call.delegated") for (const subagent of frame.subagents) family.add(subagent.runId);
      if (frame.type.startsWith("run.")) isHeldUp = frame.type === "run.waiting" || frame.type === "run.paused";
    }
  }

  /** A subagent's approval is in another thread's stream, and a stream tells of the past too. So this asks. */
  async function attend(): Promise<void> {
    for (;;) {
      await sleep(runPollMs, undefined, { signal });
      if (!isHeldUp) continue;
      const { status, reason } = await reportOf(runId);
      if (status === "paused" && !isPatient) return;
      if (status !== "waiting" || reason === "hold") continue;
      await approver.askAbout(family, signal);
      if (approver.isPresent || isPatient) continue;
      const reports = await Promise.all([...family].map(reportOf));
      if (reports.some((report) => report.reason === "approval")) return;
    }
  }

  await Promise.race([listen(), attend()]).finally(() => over.abort());
}
