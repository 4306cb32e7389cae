export const limits = {
  workers: 3,
  people: 4,
  /** Fewer than the runs in flight at a peak, so that a slot which a dead worker kept would be missed. */
  providerSlots: 16,

  runsDefault: 500,
  /** Enough for each fault to meet a few, and for each twist of the script to come up twice. */
  runsMin: 24,
  runsMax: 5_000,
  /** Every kind of fault happens once for this many runs. */
  runsPerCycle: 170,
  leaseSecondsDefault: 3,
  leaseSecondsMin: 2,
  leaseSecondsMax: 30,
  /** What the product promises on top of the lease time. */
  takeoverMarginMs: 5_000,

  /** A fault that found nothing to hit is tried again, on runs of its own. */
  faultAttemptsMax: 4,
  runsPerRetry: 3,
  /** The runs that follow a fault start over this time, so that they meet all of its stages. */
  arrivalSpreadMs: 1_500,
  redisAwayMs: 500,

  /** The mock bills this much for a reply that it writes in no time. An estimate allows for no more to be on its way. */
  outputTokensMax: 200,
  /** About what a run costs, and more than any one request needs. */
  runMicroUsd: 60_000,
  requestMicroUsdMax: 40_000,
  raisesPerCycle: 6,

  chunkDelayMsMax: 30,
  shopDelayMsMax: 300,
  refundAttemptsMax: 3,

  pollMs: 50,
  booksPollMs: 150,
  retryMs: 150,
  /** These two only catch a hang. */
  waitMs: 90_000,
  requestMs: 30_000,
  auditConcurrency: 8,
  problemsShownMax: 10,
} as const;
