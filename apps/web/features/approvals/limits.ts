export const limits = {
  /** A poll and not a stream: over HTTP/1.1, all of a browser's tabs share six connections. */
  pollMs: 5_000,
  hiddenPollMs: 30_000,
  /** For what costs more to work out and seldom changes: a diff, related calls, and who may decide. */
  evidencePollMs: 20_000,
  clockTickMs: 30_000,
  /** More news at once becomes one notification. */
  notificationsAtOnceMax: 3,
  seenNewsMax: 500,
  noteCharsMax: 2_000,
  /** Longer text is edited in a box of several lines. */
  oneLineCharsMax: 60,
  previewCharsMax: 200,
  /** Of the sources of untrusted content, until the rest are asked for. */
  sourcesShownMax: 3,
} as const;
