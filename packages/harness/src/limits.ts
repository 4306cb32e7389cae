export const limits = {
  toolTimeoutMs: 60_000,
  resultCharsMax: 50_000,
  /** For all the results of one reply together. */
  replyResultsCharsMax: 120_000,
  /** What a result keeps even when the others have used up the reply's room. */
  resultCharsMin: 1_000,
  parallelCallsMax: 16,
  argumentErrorsShownMax: 5,
  uploadsNamedMax: 20,
  approvalMs: 3 * 24 * 3_600_000,
  editedInputShownCharsMax: 10_000,
  /** The record of what was judged keeps texts up to this long, and this many values and files. The reply has the whole. */
  factTextCharsMax: 500,
  factValuesMax: 200,
  factFilesMax: 60,
  /** So few file rules are not worth narrowing down for a folder. */
  fileRulesFew: 4,
  hostCharsMax: 260,

  identicalFailuresForNote: 3,
  identicalFailuresForPause: 5,
  cutRepliesForPause: 5,

  attemptsMax: 6,
  backoffFirstMs: 500,
  retryAfterMsMax: 300_000,
  headersTimeoutMs: 120_000,
  streamIdleTimeoutMs: 300_000,
  /** How long a response body may stay open after its reply is complete. */
  streamEndTimeoutMs: 1_000,
  replyMsMax: 3_600_000,
  replyBytesMax: 64 * 1024 * 1024,
  providerMessageCharsMax: 500,

  /** How often a busy run saves its partial text and looks in its inbox unprompted. */
  checkpointMs: 1_000,
  /** A spending limit may lower `max_tokens`, but not below this. */
  outputTokensMin: 4_096,
  /** What a provider may add to a prompt by itself, to explain tools to the model. */
  hiddenPromptTokens: 1_000,
  /** A budget moves runs to its cheaper model once this much of it is spent, and they stay there down to the second. */
  cheaperFromShare: 0.9,
  cheaperUntilShare: 0.8,
  /** An estimate takes a model to write no faster than this, and this much of a reply to be on its way at any time. */
  outputTokensPerSecondMax: 200,
  replyInFlightMs: 1_000,
  /** How long a provider keeps a prompt in its cache. */
  promptCacheMs: 5 * 60_000,
  /** A floor under a cost takes text to be no looser than this, and another model to count at least this share of it. */
  charsPerTokenMax: 6,
  otherModelTokensShareMin: 0.7,
  secretCharsMin: 12,
} as const;
