import { STATUS_CODES } from "node:http";
import { NotSent } from "@roundtrip/harness";
import { type Failure, failure } from "./web-tool";

export function timedOut({ host }: URL, timeoutMs: number, hasAnswered: boolean): Failure {
  const what = hasAnswered ? "began to answer, but had not finished" : "had not answered";
  return failure("Timed out", `${host} ${what} after ${timeoutMs / 1000} s. Try again later, or use another source.`);
}

export function unreachable({ host }: URL, error: unknown, hasAnswered: boolean): Failure {
  // The way through a proxy explains its own failures.
  const explained = NotSent.within(error);
  if (explained) return failure("Not reached", explained.message);
  const cause = causeOf(error);
  if (hasAnswered) {
    const what = /^Z_|^ERR_+(BROTLI|ERROR_FORMAT)/.test(cause) ? "could not be unpacked" : "broke off";
    return failure("Broken answer", `The answer of ${host} ${what} (${cause}). It is safe to try again.`);
  }
  if (/CERT|SELF_SIGNED|UNABLE_TO_(GET_ISSUER|VERIFY_LEAF)/.test(cause)) {
    const advice = "If the team's own CA issued it, an admin can name that CA in NODE_EXTRA_CA_CERTS.";
    return failure("Bad certificate", `The certificate of ${host} was not accepted (${cause}). ${advice}`);
  }
  if (cause === "bad port") return failure("Not reached", `The port of ${host} is one that web clients refuse to use.`);
  return failure("Not reached", `${host} gave no answer (${cause}). Check the address, or try again later.`);
}

export function statusLine(status: number): string {
  return `HTTP ${status} ${STATUS_CODES[status] ?? ""}`.trim();
}

/** `fetch` says only "fetch failed" or "terminated", and keeps the reason in the cause. */
function causeOf(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  if ("code" in error && typeof error.code === "string") return error.code;
  return error.cause ? causeOf(error.cause) : error.message;
}
