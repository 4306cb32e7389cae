export const limits = {
  jsonBytesMax: 2 * 1024 * 1024,
  signInBytesMax: 16 * 1024,
  retryAfterSeconds: 3,
  /** How many times as many reads as writes a person may make. */
  readsPerWrite: 5,
  sessionSeconds: 30 * 24 * 60 * 60,

  /** Well under the 60 s after which nginx, by default, closes a silent connection. */
  keepAliveMs: 10_000,
  /** A browser that has heard nothing for this long, not even a ping, connects again. */
  streamSilenceMsMax: 30_000,
} as const;
