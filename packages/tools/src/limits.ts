export const limits = {
  fileBytesMax: 50 * 1024 * 1024,
  /** For uploads. Every stored version counts, because the journal refers to it. */
  storedBytesMax: 2 * 1024 ** 3,
  filesMax: 10_000,
  pathBytesMax: 1_024,

  /** A process works on one file of this size at a time. */
  largeFileBytesMin: 1024 * 1024,
  /** How much is worked on in one turn of the event loop. */
  sliceChars: 256 * 1024,
  sliceBytes: 1024 * 1024,
  /** More than a mask must see of a secret to know it. An escaped header is the longest, at about 49,000. */
  secretReachChars: 64 * 1024,
  /** For all the runs of a process together. */
  cachedCharsMax: 128 * 1024 * 1024,
  cachedIdleMs: 120_000,

  queryCharsMax: 1_000,
  searchMatchesMax: 1_000,
  /** A longer matching line is shortened to the part around its match. */
  searchLineCharsMax: 400,
  /** How many files a message names before it counts the rest. */
  filesNamedMax: 20,
  similarPathsMax: 3,
  resultNameCharsMax: 64,

  /** How much of a file is looked at to tell its encoding. */
  encodingSampleBytes: 64 * 1024,
  encodingEvidenceBytesMin: 4,
  encodingSurePercent: 70,

  /** What every provider takes as a tool's name. */
  toolNameCharsMax: 64,
  toolNameHashChars: 12,
  /** Of a connector's answer, once unpacked. */
  answerBytesMax: 5 * 1024 * 1024,
  redirectsMax: 5,
  /** Of a number that is written out in an address or a form. A double's ends at 324. */
  exponentMax: 400,
  /** How much longer than a connector's own timeout the harness waits. */
  timeoutMarginMs: 10_000,
} as const;
