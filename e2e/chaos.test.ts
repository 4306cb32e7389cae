import { test } from "vitest";
import { runChaos } from "../scripts/chaos/check";
import { backends } from "../scripts/chaos/stack/stack";
import { summaryOf } from "../scripts/chaos/summary";

// `npm run chaos` in short: every kind of fault once.
test.for(backends)(
  "runs survive every kind of fault on %s",
  { timeout: 600_000 },
  async (backend, { expect, signal }) => {
    const report = await runChaos({ seed: 1, runs: 36, backend, leaseSeconds: 2 }, signal);

    expect(report.passed, summaryOf(report)).toBe(true);
  },
);
