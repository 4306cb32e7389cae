import { keepStart } from "../context/words";
import type { Progress } from "../journal/events";
import { limits } from "../limits";
import type { ToolContext } from "../tools/tool";
import type { Step } from "./step";

type Report = Parameters<NonNullable<ToolContext["progress"]>>[0];

interface Relay {
  report(report: Report): void;
  /** Whatever is waiting, or is reported afterwards, is dropped. */
  close(): void;
}

/** Passes on how far a call has got. The first report goes at once, and of those that follow closely only the last. */
export function relayProgress({ run, mask, onProgress }: Step, callId: string): Relay {
  let waiting: Report | undefined;
  let timer: NodeJS.Timeout | undefined;
  let isClosed = false;

  function send(): void {
    timer = waiting && setTimeout(send, limits.progressIntervalMs);
    if (waiting) onProgress(frameOf(waiting));
    waiting = undefined;
  }

  // The figures and the words may be another system's.
  function frameOf({ done, total = 0, message = "" }: Report): Progress {
    const line = mask(message).text.replace(/\s+/g, " ").trim().toWellFormed();
    return {
      ...{ type: "call.progress", runId: run.id, callId },
      done: Number.isFinite(done) ? Math.max(0, done) : 0,
      total: Number.isFinite(total) && total > 0 ? total : undefined,
      message: keepStart(line, limits.progressMessageCharsMax) || undefined,
    };
  }

  return {
    report(report) {
      if (isClosed) return;
      waiting = report;
      if (!timer) send();
    },
    close() {
      isClosed = true;
      clearTimeout(timer);
    },
  };
}
