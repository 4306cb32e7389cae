export const limits = {
  /** For admins' count and list of appeals, and for a person who waits for an answer. */
  pollMs: 5_000,
  idlePollMs: 30_000,
  noteCharsMax: 2_000,
} as const;
