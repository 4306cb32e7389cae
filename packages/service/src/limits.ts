export const limits = {
  // Threads and runs
  messageCharsMax: 200_000,
  titleCharsMax: 200,
  derivedTitleChars: 60,
  idempotencyKeyCharsMax: 255,
  pageItemsDefault: 50,
  pageItemsMax: 200,

  // Live streams
  eventsPerRead: 200,
  deltaBatchMs: 25,
  /** NOTIFY takes under 8,000 bytes, and JSON can spend six on one character. */
  deltaCharsMax: 1_200,
  deltasHeldMax: 500,
  streamPollMs: 5_000,
  streamGapPollMs: 250,

  // Workers
  sweepMs: 1_000,
  /** How long a woken run may sit untouched before it is woken again. */
  rewakeMs: 30_000,
  idleLeasesMax: 5,
  shutdownMs: 5_000,

  // Connections
  poolConnectionsMax: 12,
  queueConnectionsMax: 4,
  busReconnectMs: 1_000,
  transactionWaitMs: 60_000,
  transactionMs: 30_000,
} as const;
