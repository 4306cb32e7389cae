export const limits = {
  toolTimeoutMs: 60_000,
  resultCharsMax: 50_000,
  /** For all the results of one reply together. */
  replyResultsCharsMax: 120_000,
  /** What a result keeps even when the others have used up the reply's room. */
  resultCharsMin: 1_000,
  imageBytesMax: 500_000,
  /** Providers scale a larger picture down to about this, and charge no more than the tokens below for it. */
  imageSidePixelsMax: 1_568,
  imageTokensMax: 4_000,
  /** The text that would take about as many tokens as a picture, for telling what fills a request. */
  imageCharsTypical: 6_000,
  replyImagesMax: 20,
  /** So many of the largest come to 27 MB as base64, where a request may have 32. */
  contextImagesMax: 40,
  parallelCallsMax: 16,
  argumentErrorsShownMax: 5,
  patternCheckMs: 500,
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
  /** A longer web address counts as one that nobody supplied. */
  addressCharsMax: 2_048,
  /** An even number: a thread remembers its earliest sources of untrusted text and its latest, half and half. */
  taintSourcesMax: 20,
  taintSourcesInWordsMax: 3,
  /** A call's progress is passed on no more often than this. */
  progressIntervalMs: 250,
  progressMessageCharsMax: 200,

  /** Shares of the room that the window has beside the instructions and the tools. */
  compactAtShare: 0.75,
  /** Of the whole window. Past this, a request is not sent for want of a summary. */
  fullShare: 0.95,
  /** Abstracts are enough if they bring the history down to this. */
  compactedShareMax: 0.45,
  compactionGainShareMin: 0.1,
  /** The newest exchanges stay as they are up to the first of these, and lose their large results from the second. */
  recentShare: 0.12,
  recentShareMax: 0.6,
  keptMessagesShare: 0.15,
  summaryShare: 0.06,
  summaryWordsMin: 100,
  summaryWordsMax: 1_500,
  /** How much of its model's window a request for a summary may take, and how far its texts are shortened in turn. */
  summaryRequestShare: 0.85,
  transcriptTextChars: [20_000, 5_000, 1_200, 300],
  largeResultBytesMin: 2_000,
  abstractChars: 300,
  /** Each refusal in a row takes the window to be this much of what was refused. */
  refusedShare: 0.7,
  refusalsMax: 3,
  requestsAfterFailedSummary: 10,
  /** On the cautious side: English comes to about four. */
  bytesPerTokenTypical: 3.5,
  blockOverheadBytes: 60,
  /** In a small window, a reply's results may have only this many characters for each of its tokens. */
  replyResultsCharsPerWindowToken: 1.2,
  instructionSentenceCharsMax: 300,
  lostInstructionsMax: 5,
  requestsBetweenReminders: 25,
  reminderTextChars: 1_500,
  /** The model is told to wrap up at this share of a limit. A limit of fewer requests leaves no time for that. */
  wrapUpShare: 0.85,
  wrapUpRequestsMin: 20,

  identicalFailuresForNote: 3,
  identicalFailuresForPause: 5,
  cutRepliesForPause: 5,

  attemptsMax: 6,
  /** An agent that has a fallback model waits less long for its own. */
  attemptsBeforeFallback: 4,
  backoffFirstMs: 500,
  retryAfterMsMax: 300_000,
  listTimeoutMs: 20_000,
  /** Ollama has to be asked about each by itself. */
  describedModelsMax: 50,
  outputTokensDefault: 16_000,
  /** The window that a model in OpenAI's format is taken to have, where nobody has said. */
  hostedContextTokens: 128_000,
  localContextTokens: 32_768,
  /** No tokenizer gets more than this into a token, over a whole prompt. */
  uncutCharsPerTokenMax: 8,
  /** A prompt counts as cut only if at least this much is missing. */
  promptCutTokensMin: 1_000,
  /** A prompt that has grown by this much must have more tokens than before. */
  promptCutGrowthChars: 2_000,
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
  /** Subagents move, and stay, this much sooner. */
  subagentsSoonerShare: 0.2,
  /** An estimate takes a model to write no faster than this, and this much of a reply to be on its way at any time. */
  outputTokensPerSecondMax: 200,
  replyInFlightMs: 1_000,
  /** How long a provider keeps a prompt in its cache. */
  promptCacheMs: 5 * 60_000,
  /** A floor under a cost takes text to be no looser than this, and another model to count at least this share of it. */
  charsPerTokenMax: 6,
  otherModelTokensShareMin: 0.7,
  /** A rule of thumb, used only where the provider has reported no count. */
  charsPerTokenTypical: 4,
  secretCharsMin: 12,

  /** What a trace keeps of a text or an argument. */
  traceTextChars: 200,
  excerptChars: 60,
  /** Lists that differ in more places than this are taken to have nothing in common. */
  diffEditsMax: 2_000,
  emptyResultCharsMax: 500,
  /** A result is oversized from this many tokens, or this share of the window. */
  oversizedResultTokens: 8_000,
  oversizedResultShare: 0.25,
  slowCallMs: 10_000,
  /** A request has missed the cache if it read less than this share of what the one before it left there. */
  cacheHitShareMin: 0.5,
  /** How many different calls back a repeat is looked for. */
  repeatSeriesWatchedMax: 50,
  /** Shorter words that differ in a letter are other words. */
  slipWordCharsMin: 6,

  /** An imported file is parsed in one go, which these keep to a moment. */
  importedLinesMax: 300_000,
  importedBlocksMax: 200_000,
  importedLevelsMax: 200,
  importedValuesMax: 5_000_000,
  /** Of all its requests together, each of which repeats those before it. */
  importedMessagesMax: 25_000_000,
  /** Of one request in an imported file. */
  importedBodyCharsMax: 100_000_000,
  importedPiecesMax: 100_000,
  importedTokensMax: 100_000_000,
  /** The year 9999, past which dates are written in another way. */
  momentMax: 253_402_300_799_999,
} as const;
