export function quantile(values: readonly number[], share: number): number {
  return values.toSorted((a, b) => a - b)[Math.ceil(share * values.length) - 1] ?? Number.NaN;
}

export const median = (values: readonly number[]): number => quantile(values, 0.5);

/** Three significant digits are more than any of these measurements has. */
export const rounded = (value: number): number => Number(value.toPrecision(3));

export function spread(timesMs: readonly number[]): string {
  const [middle, high, highest] = [0.5, 0.95, 1].map((share) => rounded(quantile(timesMs, share)));
  return `median ${middle} ms, p95 ${high} ms, slowest ${highest} ms, of ${timesMs.length}`;
}

/** Prints a figure beside its target. A miss makes the whole command fail. */
export function against(what: string, value: number, target: { atMost: number } | { atLeast: number }): void {
  const [isMet, bound] =
    "atMost" in target
      ? [value <= target.atMost, `at most ${target.atMost}`]
      : [value >= target.atLeast, `at least ${target.atLeast}`];
  if (!isMet) process.exitCode = 1;
  console.log(`${isMet ? "met   " : "MISSED"} ${what}: ${rounded(value)} (${bound})`);
}
