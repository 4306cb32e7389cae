import { counted, type Finding, type Scene, were } from "./finding";

export function droppedInstructions({ trace }: Scene): Finding[] {
  return trace.compactions
    .filter(({ lost }) => lost.length > 0)
    .map(({ request: next, lost }) => {
      // A compaction that a person asked for is followed by no request of its run.
      const request = Math.min(next, trace.requests.length);
      return {
        ...{ kind: "dropped-instruction", blame: "harness", request, requests: [request], calls: [] },
        message: `${counted(lost, "sentence")} that ${lost.length === 1 ? "reads like an instruction" : "read like instructions"} ${were(lost)} compacted away`,
        evidence: `${lost.map(({ sentence }) => `“${sentence}”`).join(" ")} The summary does not repeat this. Pin the message to bring it back.`,
        ...{ costMicroUsd: 0, costMs: 0 },
      };
    });
}
