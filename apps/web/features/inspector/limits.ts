export const limits = {
  rowPx: 24,
  tickMs: 250,
  /** A longer run shares each bar among several requests, and shows the largest of them. */
  chartBarsMax: 100,
  /** A smaller context is drawn to its own scale: against the window it would be a line. */
  chartWindowShareMin: 0.25,
  /** A request opens with its latest blocks in view, and so many of its new ones unfolded. */
  blocksShown: 12,
  blocksPerStep: 100,
  blocksUnfoldedMax: 8,
  /** Longer texts are shown plain, with no figures to press and no words marked. */
  richTextCharsMax: 50_000,
  phraseCharsMax: 500,
  commentCharsMax: 4_000,
  noteCharsMax: 2_000,
  remarksPollMs: 15_000,
  /** A run's question can be searched for a moment after it was asked. */
  twinPollMs: 3_000,
} as const;
