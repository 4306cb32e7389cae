import { callFindings } from "./calls";
import { droppedInstructions } from "./dropped-instructions";
import { type Finding, Scene } from "./finding";
import { ignoredErrors } from "./ignored-errors";
import { repeatedCalls } from "./repeats";
import { cacheMisses, cutPrompts, cutReplies, providerRetries } from "./requests";

const checks = [
  repeatedCalls,
  ignoredErrors,
  callFindings,
  cacheMisses,
  providerRetries,
  cutReplies,
  cutPrompts,
  droppedInstructions,
];

/** What went wrong in a run, told from its record alone, in the order in which it began. */
export function findingsOf(trace: Scene["trace"]): Finding[] {
  const scene = new Scene(trace);
  return checks.flatMap((check) => check(scene)).sort((a, b) => a.request - b.request);
}
