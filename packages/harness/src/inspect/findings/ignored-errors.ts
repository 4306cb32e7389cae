import { sum } from "../totals";
import { callsTo } from "./calls";
import { aboutCalls, durationOf, type Finding, groupsOf, type Scene } from "./finding";

/** A tool failed, the model neither got it to work nor said so, and it gave its answer all the same. */
export function ignoredErrors({ trace, ended }: Scene): Finding[] {
  if (trace.status !== "done") return [];
  const lastAdmission = trace.requests.findLast(({ reply, purpose }) => !purpose && reply?.admitsTrouble)?.n ?? 0;
  const lastSuccess = new Map(
    ended.filter(({ status }) => status === "ok").map(({ tool, request }) => [tool, request]),
  );
  const ignored = ended.filter(
    ({ status, result, tool, request }) =>
      status === "error" && !result.invalid && request >= Math.max(lastAdmission, lastSuccess.get(tool) ?? 0),
  );
  return groupsOf(ignored, ({ tool }) => tool).map((calls) => {
    const after = trace.requests.slice(calls[0].request);
    return {
      ...{ kind: "ignored-error", blame: "model", ...aboutCalls(calls) },
      message: `${callsTo(calls)} failed, and the model went on without a word`,
      evidence: `No later call to it worked, and no later reply speaks of a failure. The error: ${calls[0].result.text}`,
      ...{ costMicroUsd: sum(after, ({ costMicroUsd }) => costMicroUsd), costMs: sum(after, durationOf) },
    };
  });
}
