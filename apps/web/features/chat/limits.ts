export const limits = {
  unbrokenCellCharsMax: 16,
  streamRetryMs: 2_000,
  streamOpenMsMax: 15_000,
  /** After this long with no sign of life from a run, the page asks whether there is a worker for it. */
  quietMs: 2_000,
  capacityPollMs: 3_000,
  /** How often the thread list is read again while one of its threads is at work. */
  threadsPollMs: 3_000,
  /** The same while threads only wait for a person, which can last for days, and for a list of other people's. */
  waitingThreadsPollMs: 15_000,
  /** Others spend from shared budgets too, and windows end. */
  budgetsPollMs: 30_000,
  ageTickMs: 30_000,
  /** How soon the next message's cost follows a changed price, and a cache that has run out. */
  outlookPollMs: 30_000,
  cacheTickMs: 5_000,
  /** A smaller saving or forecast is not worth its words. */
  costShownMicroUsdMin: 100,
  countdownTickMs: 250,
  /** A burst of uploads refreshes the file list once. */
  filesSettleMs: 150,
  contextRefreshMs: 1_500,
  contextPartsShown: 200,
  subagentPollMs: 1_500,
  testsPollMs: 1_000,

  messageCharsMax: 200_000,
  approvalNoteCharsMax: 2_000,
  uploadBytesMax: 50 * 1024 * 1024,
  parallelUploadsMax: 3,
  uploadErrorsShownMax: 20,
  filesListedMax: 10_000,
  filesUnsearchedMax: 15,
  previewPagesAtOnce: 10,
  fileChipsMax: 8,
  shareNamesShownMax: 5,

  argumentsLineCharsMax: 200,
  /** A longer value scrolls in its approval card. */
  argumentShownCharsMax: 600,
  argumentShownLinesMax: 9,
  failureLineCharsMax: 300,
  thinkingLineCharsMax: 200,
  /** A longer message starts folded. */
  messageShownCharsMax: 1_500,
  /** A thread with more items opens with only its latest drawn in full, and the others as the reader scrolls to them. */
  itemsDrawnAtOnceMax: 60,
  latestItemsDrawn: 6,
  itemsPerStretch: 6,
  highlightCharsMax: 100_000,
  /** Long text is laid out a piece at a time, as it scrolls into view. */
  textPieceChars: 16_000,
  contextWarningShare: 0.9,
} as const;
