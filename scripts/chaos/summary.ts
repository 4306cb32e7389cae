import type { Verdict } from "./audit/audit";
import type { Report } from "./check";
import { seconds } from "./figures";
import { limits } from "./limits";

export function summaryOf({ options, passed, verdicts, faults, figures, durationMs, logFolder }: Report): string {
  const { seed, runs, backend, leaseSeconds } = options;
  const again = `npm run chaos -- --seed ${seed} --runs ${runs} --backend ${backend} --lease ${leaseSeconds}`;
  const outcome = `${passed ? "Passed" : "FAILED"} on ${backend} in ${seconds(durationMs)}, with seed ${seed}.`;
  const sections = [
    Object.entries(faults).map(([name, count]) => `${String(count).padStart(6)}  ${name}`),
    Object.entries(figures).map(([topic, text]) => `  ${topic.padEnd(12)} ${text}`),
    verdicts.flatMap(describeVerdict),
    passed ? [outcome] : [outcome, `The logs and journals are in ${logFolder}`, `To repeat it: ${again}`],
  ];
  return sections.flatMap((lines) => (lines.length > 0 ? lines.join("\n") : [])).join("\n\n");
}

function describeVerdict({ claim, problems }: Verdict): string[] {
  const more = problems.length - limits.problemsShownMax;
  const shown = [...problems.slice(0, limits.problemsShownMax), ...(more > 0 ? [`and ${more} more`] : [])];
  return [`  ${problems.length === 0 ? "ok  " : "FAIL"}  ${claim}`, ...shown.map((problem) => `          ${problem}`)];
}
