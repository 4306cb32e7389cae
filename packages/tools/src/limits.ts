export const limits = {
  fileBytesMax: 50 * 1024 * 1024,
  filesMax: 10_000,
  pathBytesMax: 1_024,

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
} as const;
