export const limits = {
  streamRetryMs: 2_000,
  /** How often the thread list is read again while one of its threads is at work. */
  threadsPollMs: 3_000,
  ageTickMs: 30_000,
  countdownTickMs: 250,
  /** A burst of uploads refreshes the file list once. */
  filesSettleMs: 150,

  messageCharsMax: 200_000,
  uploadBytesMax: 50 * 1024 * 1024,
  parallelUploadsMax: 3,
  uploadErrorsShownMax: 20,
  filesListedMax: 10_000,
  fileChipsMax: 8,

  argumentsLineCharsMax: 200,
  failureLineCharsMax: 300,
  thinkingLineCharsMax: 200,
  /** A longer message starts folded. */
  messageShownCharsMax: 1_500,
  highlightCharsMax: 100_000,
  /** Long text is laid out a piece at a time, as it scrolls into view. */
  textPieceChars: 16_000,
  contextWarningShare: 0.9,
} as const;
