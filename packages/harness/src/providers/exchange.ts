import { limits } from "../limits";
import { secretPlaceholder } from "../masking/mask";
import { parseObject } from "../tools/arguments";
import { failed } from "./failures";
import type { Exchange, Failed, Replied } from "./model";
import type { CutOff, Tap } from "./tap";
import { countsOf, WireUsage } from "./usage";

export type Counted = Pick<Exchange, "usage" | "estimated" | "isAllSeen" | "outputSeen">;

/** For the usage that is shown when none was reported. */
export const bytesPerToken = 3;

const cutOffs: Record<CutOff, Failed> = {
  idle: failed("transient", "The provider went silent in the middle of its reply."),
  overdue: failed("transient", `The reply was still not complete after ${limits.replyMsMax / 60_000} minutes.`),
  tooLong: failed("rejected", `The reply was over ${limits.replyBytesMax / 2 ** 20} MB.`),
};

interface Ending {
  outcome: Replied | Failed;
  /** Null where the body was no stream, and has to be searched for its usage. */
  counted: Counted | null;
  signal: AbortSignal;
  apiKey: string;
}

/** Closes the tap, and puts together all that is known of the request. */
export function endExchange(tap: Tap, { outcome, counted, signal, apiKey }: Ending): Exchange {
  const received = tap.close();
  const { httpStatus, providerRequestId, firstByteMs, cutOff } = tap;
  const cut = cutOff ? cutOffs[cutOff] : outcome;
  const final = !outcome.ok && signal.aborted ? failed("stopped", "The request was aborted.") : cut;
  const result = {
    ...final,
    ...(counted ?? usageInBody(received)),
    received,
    httpStatus,
    providerRequestId,
    firstByteMs,
  };
  return result.ok ? result : withoutKey(result, apiKey);
}

/** A gateway that ignores `stream` sends a whole reply. That cannot be used, but it is billed. */
function usageInBody(received: Uint8Array): Pick<Exchange, "usage"> {
  const body = parseObject(Buffer.from(received).toString());
  const wire = WireUsage.safeParse(body.ok && body.input.usage).data;
  const { input = 0, cacheRead = 0, cacheWrite = 0, output = 0 } = countsOf(wire ?? {});
  return { usage: wire && { input, cacheRead, cacheWrite, output } };
}

/** A gateway may quote the key in its error, and errors are stored and shown. */
function withoutKey(result: Exchange & Failed, apiKey: string): Exchange {
  if (apiKey.length < limits.secretCharsMin) return result;
  const received = Buffer.from(result.received).toString("latin1").replaceAll(apiKey, secretPlaceholder);
  const message = result.failure.message.replaceAll(apiKey, secretPlaceholder);
  return { ...result, received: Buffer.from(received, "latin1"), failure: { ...result.failure, message } };
}
