import { STATUS_CODES } from "node:http";
import type { ToolOutput } from "@roundtrip/harness";
import { limits } from "../../limits";
import { readBodyText } from "./body-text";
import type { Answer, Exchange } from "./exchange";

export interface Asked {
  connector: string;
  isRead: boolean;
}

/** A gateway's word that the system behind it gave no answer. The last two are Cloudflare's. */
const gatewayStatuses = [502, 504, 520, 524];
/** Some systems answer so once they have acted, and others instead of acting. A 307 or 308 always means the latter. */
const ambiguousRedirects = [301, 302];
const usefulHeaders = ["location", "retry-after", "link"];

/** What the model is told. Whatever matters comes before the body, whose end may be cut. */
export function resultOf(exchange: Exchange, asked: Asked): ToolOutput {
  const { connector, isRead } = asked;
  switch (exchange.kind) {
    case "answered":
      return answerResult(exchange, asked);
    case "unsent": {
      const text = `${connector} could not be reached, so nothing was sent. ${exchange.cause} Try again later, or tell the person.`;
      return { isError: true, text, summary: "Not reached", delivery: isRead ? undefined : "unsent" };
    }
    case "unanswered": {
      const advice = isRead ? "This call only reads, so it is safe to try again." : "The request may have arrived.";
      const text = `${connector} did not answer. ${exchange.cause} ${advice}`;
      return { isError: true, text, summary: "No answer", delivery: isRead ? undefined : "unanswered" };
    }
  }
}

function answerResult(answer: Answer, asked: Asked): ToolOutput {
  const { status, headers, body } = answer;
  // 303 is how some systems say "done, and the result is over there".
  const isAccepted = status < 300 || (status === 303 && !asked.isRead);
  const summary = `HTTP ${status} ${STATUS_CODES[status] ?? ""}`.trim();
  const { text, remark } = contentOf(answer);
  const isBrokenAction = isAccepted && !asked.isRead && body.kind === "broken";
  const head = [
    ...usefulHeaders.flatMap((name) => (headers.has(name) ? `${name}: ${headers.get(name)}` : [])),
    isAccepted ? undefined : adviceFor(status, asked),
    remark,
    isBrokenAction ? "The action was accepted all the same. Do not send it again." : undefined,
  ].filter((line) => line !== undefined);
  const isPlain = status === 200 && head.length === 0 && text.trim() !== "";
  return {
    text: isPlain ? text : `${[summary, ...head].join("\n")}\n\n${text}`.trimEnd(),
    summary,
    isEmpty: (isAccepted && !remark && text.trim() === "") || undefined,
    isError: !isAccepted || (asked.isRead && body.kind === "broken"),
    delivery: !asked.isRead && [...gatewayStatuses, ...ambiguousRedirects].includes(status) ? "unanswered" : undefined,
  };
}

function contentOf({ headers, body }: Answer): { text: string; remark?: string } {
  // What did arrive is left out, since it could end in the first half of a secret, which no mask would know.
  if (body.kind === "broken") return { text: "", remark: `The rest of the answer could not be read. ${body.cause}` };
  if (body.bytes.length === 0) return { text: "" };

  const isCut = body.kind === "capped";
  const size = isCut ? `over ${limits.answerBytesMax / 1024 ** 2} MB` : `${body.bytes.length} bytes`;
  const content = readBodyText(body.bytes, headers.get("content-type") ?? "", isCut);
  if (content.kind === "binary") {
    return { text: "", remark: `The answer is not text, so it is not shown: ${content.format}, ${size}.` };
  }
  const remark = isCut ? `The answer is ${size}, and this is only its start. Ask for less at once.` : undefined;
  return { text: content.text, remark };
}

function adviceFor(status: number, { connector, isRead }: Asked): string | undefined {
  if (!isRead && ambiguousRedirects.includes(status)) {
    const doubt = "which may mean that the action is done, or that its address or credentials are wrong";
    return `${connector} answered with a redirect, ${doubt}. It was not followed.`;
  }
  if (status < 400) {
    const rule = isRead
      ? `A redirect is followed only within the same origin, and at most ${limits.redirectsMax} times`
      : "An action is never redirected";
    return `${rule}. Tell the person that an admin may have to correct the address of ${connector}.`;
  }
  if (status === 401) return `${connector} refused its credentials. Tell the person: an admin must check its headers.`;
  if (status === 429) return `${connector} asks for fewer requests. Do not repeat this one at once.`;
  if (status < 500) return undefined;
  if (isRead) return `${connector} has a fault. This call only reads, so it is safe to try again.`;
  return gatewayStatuses.includes(status)
    ? `A gateway got no answer from ${connector}. The request may have arrived.`
    : `${connector} has a fault, and may have done part of this. Check before you send it again.`;
}
