export const limits = {
  modelsWithoutSearchMax: 25,
  schedulesPollMs: 3_000,
  queryFreshMs: 5_000,
  queryRetriesMax: 2,
  /** How often whatever failed in an outage is tried again. */
  outagePollMs: 3_000,
  /** Longer batches are split, to stay under the address limit of common proxies. */
  batchUrlCharsMax: 4_000,
  tooltipDelayMs: 400,
  copiedNoticeMs: 1_500,
  searchDelayMs: 150,
  /** How long typing must pause before a draft is checked. */
  reviewDelayMs: 400,
  searchCharsMax: 200,
  suggestionsMax: 6,
  /** Texts that differ in more words than this are marked whole. */
  diffEditsMax: 1_000,
  auditFieldsShownMax: 4,
  auditValueShownCharsMax: 48,
  paletteThreadsMax: 8,
  badgeCountMax: 99,
  groupCharsMax: 80,
  passwordCharsMin: 8,

  linkedPeopleShownMax: 8,

  budgetWarnShare: 0.8,
  budgetCheaperShare: 0.9,
  budgetMax: { usd: 10_000_000, tokens: 1e13 },
  budgetsPollMs: 5_000,

  runsPollMs: 3_000,
  runChoicesPollMs: 15_000,

  deliveriesPollMs: 5_000,
  signingKeyBytes: 32,
  usageItemsMax: 1_000,
  usageRowsShown: 14,
} as const;
