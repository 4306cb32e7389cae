// Findings that a call's own record is enough to tell.
import { limits } from "../../limits";
import { promptTokens, ratesFor } from "../../money/price";
import { sum } from "../totals";
import {
  aboutCalls,
  counted,
  type Ended,
  type Finding,
  figure,
  groupsOf,
  type Scene,
  type Some,
  were,
} from "./finding";

interface Check extends Pick<Finding, "kind" | "blame"> {
  holdsFor(call: Ended, scene: Scene): boolean;
  /** `calls` are of one tool. The cost defaults to what it took to make them. */
  tell(calls: Some<Ended>, scene: Scene): Pick<Finding, "message" | "evidence"> & Partial<Finding>;
}

const checks: Check[] = [
  {
    kind: "empty-result",
    blame: "environment",
    // An action that went through has nothing more to say.
    holdsFor: ({ result, isAction }) => result.isEmpty && !isAction,
    tell: (calls) => ({
      message: `${callsTo(calls)} came back empty`,
      evidence: `With ${calls[0].line || "no arguments"}, the model got no error, only: ${calls[0].result.text || "(no text)"}`,
    }),
  },
  {
    kind: "truncated-result",
    blame: "harness",
    holdsFor: ({ result }) => result.uncutChars !== undefined,
    tell: (calls) => ({
      message: `${resultsOf(calls)} ${were(calls)} cut`,
      evidence:
        `The model saw about ${figure(sum(calls, ({ result }) => result.chars))} of ` +
        `${figure(sum(calls, ({ result }) => result.uncutChars ?? 0))} characters, and was told how to read on.`,
      ...{ costMicroUsd: 0, costMs: 0 },
    }),
  },
  {
    kind: "oversized-result",
    blame: "environment",
    holdsFor: (call, scene) => tokensOf(call) >= roomFor(call, scene),
    tell: (calls, scene) => ({
      message: `${resultsOf(calls)} ${were(calls)} very large`,
      evidence: `About ${figure(sum(calls, tokensOf))} tokens, which every later request of the thread sends again.`,
      ...{ costMicroUsd: Math.round(sum(calls, (call) => costOfCarrying(call, scene))), costMs: 0 },
    }),
  },
  {
    kind: "bad-arguments",
    blame: "model",
    holdsFor: ({ result }) => result.invalid === "arguments",
    tell: (calls) => ({ message: `${callsTo(calls)} had bad arguments`, evidence: calls[0].result.text }),
  },
  {
    kind: "unknown-tool",
    blame: "model",
    holdsFor: ({ result }) => result.invalid === "tool",
    tell: ([{ tool, result }]) => ({
      message: `The model called ${tool}, which it does not have`,
      evidence: result.text,
    }),
  },
  {
    kind: "denied-call",
    blame: "harness",
    holdsFor: ({ status }) => status === "denied",
    tell: (calls) => ({ message: `${callsTo(calls)} ${were(calls)} denied`, evidence: calls[0].result.text }),
  },
  {
    kind: "slow-call",
    blame: "environment",
    holdsFor: ({ result }) => result.durationMs >= limits.slowCallMs,
    tell(calls) {
      const slowest = calls.reduce((worst, call) => (call.result.durationMs > worst.result.durationMs ? call : worst));
      return {
        message: `${callsTo(calls)} ${were(calls)} slow`,
        evidence: `With ${slowest.line || "no arguments"} it took ${(slowest.result.durationMs / 1000).toFixed(1)} s.`,
        ...{ costMicroUsd: 0, costMs: sum(calls, ({ result }) => result.durationMs) },
      };
    },
  },
  {
    kind: "unknown-outcome",
    blame: "environment",
    holdsFor: ({ status }) => status === "unknown",
    tell: (calls) => ({
      message: `${callsTo(calls)} ${were(calls)} sent and never answered`,
      evidence: calls.every(({ happened }) => happened !== undefined)
        ? "A person has since found out what happened."
        : `It may or may not have taken effect: ${(calls.find(({ happened }) => happened === undefined) ?? calls[0]).line}`,
    }),
  },
];

export function callFindings(scene: Scene): Finding[] {
  return checks.flatMap(({ kind, blame, holdsFor, tell }) => {
    const found = scene.ended.filter((call) => holdsFor(call, scene));
    return groupsOf(found, ({ tool }) => tool).map((calls) => ({
      ...{ kind, blame, ...aboutCalls(calls), ...scene.costOfCalls(calls) },
      ...tell(calls, scene),
    }));
  });
}

export function callsTo(calls: Some<Ended>): string {
  return `${counted(calls, "call")} to ${calls[0].tool}`;
}

function resultsOf(calls: Some<Ended>): string {
  return `${counted(calls, "result")} of ${calls[0].tool}`;
}

function tokensOf({ result }: Ended): number {
  return result.chars / limits.charsPerTokenTypical;
}

function roomFor({ request }: Ended, scene: Scene): number {
  const window = scene.request(request)?.contextTokens || Number.POSITIVE_INFINITY;
  return Math.min(limits.oversizedResultTokens, window * limits.oversizedResultShare);
}

/** The next request sends it fresh, and those after it at whatever rate they paid for their history. */
function costOfCarrying(call: Ended, { trace }: Scene): number {
  return sum(trace.requests.slice(call.request), ({ n, price, usage }) => {
    if (!price || !usage) return 0;
    const rates = ratesFor(price, promptTokens(usage));
    const freshRate = usage.cacheWrite > 0 ? rates.cacheWrite : rates.input;
    return tokensOf(call) * (n > call.request + 1 && usage.cacheRead > 0 ? rates.cacheRead : freshRate);
  });
}
