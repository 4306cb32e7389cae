export const limits = {
  // Threads and runs
  messageCharsMax: 200_000,
  titleCharsMax: 200,
  derivedTitleChars: 60,
  idempotencyKeyCharsMax: 255,
  callIdCharsMax: 255,
  pageItemsDefault: 50,
  pageItemsMax: 200,
  cursorCharsMax: 4_000,
  previewCharsMax: 200_000,
  /** Of each sheet, and of a whole workbook. */
  previewRowsMax: 500,
  previewColumnsMax: 100,
  previewCellsMax: 100_000,
  previewCellCharsMax: 1_000,
  previewMembersMax: 500,
  /** Every version counts. */
  folderBytesMax: 10 * 1024 ** 3,
  foldersPerOwnerMax: 200,
  mountsMax: 20,
  schedulesPerPersonMax: 100,
  cronCharsMax: 200,
  scheduleNotifyMax: 50,
  /** A longer answer is given to the next run with its middle left out. */
  previousAnswerCharsMax: 20_000,
  /** Of a schedule's firings that started no run. The others last as long as their threads. */
  idleFiringsKept: 50,
  upcomingTimesShown: 3,
  /** For all the requests of one check. A local server may have to load the model first. */
  modelCheckMs: 180_000,
  agentModelsMax: 50,
  /** Small enough for its text to be young garbage, which is freed soon. */
  blobSliceBytes: 64 * 1024,
  blobCacheBytesMax: 64 * 1024 * 1024,
  /** What an entry takes beside its content. */
  blobCacheEntryBytes: 512,
  undoExceptionsMax: 10_000,
  /** How many files a message or a list of changes names before it counts the rest. */
  filesNamedMax: 5,

  // Sharing and the audit log
  sharesMax: 200,
  /** The same read by the same person is audited once in this time. */
  visitMinutes: 30,
  auditFilterCharsMax: 400,
  auditEntriesPerRead: 1_000,
  /** A page or a batch of the audit log ends with the entry that takes it past this. */
  auditBatchBytes: 2 * 1024 * 1024,

  // Live streams
  /** How often an open stream checks its reader, in case the bus lost the news of a change. */
  streamRecheckMs: 5_000,
  eventsPerRead: 200,
  /** Also small enough to cross a slow network before the browser takes the silence for a dead connection. */
  streamBatchBytes: 128 * 1024,
  eventsPerBackwardRead: 6,
  deltaBatchMs: 25,
  /** NOTIFY takes under 8,000 bytes, and JSON can spend six on one character. */
  deltaCharsMax: 1_200,
  deltasHeldMax: 500,
  streamPollMs: 5_000,
  streamGapPollMs: 250,
  /** Just over the time between two saves of a partial reply. */
  streamJoinPollMs: 1_500,

  // Workers
  sweepMs: 1_000,
  /** A living run commits, and so renews its lease, within this time of the database's return. */
  sweepHoldOffMs: 2_000,
  /** How long a woken run may sit untouched before its job is looked for and ranked anew. */
  rewakeMs: 3_000,
  sweptRowsMax: 200,
  /** Unless a cap is set, one person's runs may take this much of what all workers can drive. */
  capacitySharePerPerson: 0.8,
  idleLeasesMax: 5,
  /** What a worker has, after its shutdown's deadline, to save its runs and close. */
  shutdownMs: 5_000,

  // Provider slots
  slotPollMs: 1_000,
  /** After a 429 that names no time. */
  providerRestMsDefault: 1_000,
  providerRestMsMax: 60_000,
  /** After a rest, the number of open requests may double each second for this long. */
  providerRampSeconds: 8,

  // Approvals
  approvalNoteCharsMax: 2_000,
  editedInputCharsMax: 200_000,
  /** In each part of the inbox. */
  inboxRowsMax: 200,
  inboxRecentRowsMax: 50,
  inboxRecentMs: 30 * 86_400_000,
  inboxPreviewCharsMax: 200,
  /** How long something is worth a browser notification. */
  approvalNewsMs: 3_600_000,
  approvalNewsMax: 50,
  leadUpStepsMax: 40,
  leadUpMessagesMax: 20,
  leadUpTextCharsMax: 8_000,
  /** How far back a run's messages are looked for. */
  leadUpEventsMax: 5_000,
  relatedCallsMs: 90 * 86_400_000,
  relatedCallsShownMax: 10,
  relatedCallsReadMax: 500,
  relatedIdsMax: 50,
  relatedIdCharsMax: 200,
  diffFilesMax: 50,
  /** For all versions of all files of one call together. */
  diffBytesMax: 4 * 1024 * 1024,
  diffLinesMax: 2_000,
  diffLineCharsMax: 2_000,
  diffContextLines: 3,
  /** Comparing holds up the process, so all files of one call share this time. */
  diffMs: 250,
  dryRunMs: 10_000,

  // Signing in, links and tokens
  signInDays: 30,
  knownAddressesMax: 10,
  /** Wrong passwords for one email from one address. */
  guesses: { max: 10, seconds: 300 },
  /** For one email from all unknown addresses together: more than a single address can spend in this time. */
  guessesPerEmail: { max: 50, seconds: 900 },
  guessesPerAddress: { max: 100, seconds: 900 },
  /** Audit entries for one person's failed sign-ins, and as many for all unknown emails together. */
  failuresAudited: { max: 20, seconds: 3_600 },
  invitationDays: 7,
  resetLinkDays: 1,
  inviteListCharsMax: 500_000,
  inviteesMax: 2_000,
  /** How much of a bad line is quoted back. */
  quotedLineChars: 200,
  tokenDaysDefault: 90,
  tokenDaysMax: 3_650,
  tokensPerPersonMax: 200,
  tokenEndingChars: 4,
  /** A token's last use is saved at most this often. */
  tokenUseMs: 60_000,

  // People, providers, agents and rules
  nameCharsMax: 80,
  emailCharsMax: 254,
  passwordCharsMin: 8,
  /** For scrypt: 32 MiB a hash. Each hash names its own cost, so this can be raised without locking anyone out. */
  passwordCost: { N: 2 ** 15, r: 8, p: 3 },
  passwordCharsMax: 1_024,
  hashesAtOnceMax: 2,
  apiKeyCharsMax: 4_096,
  urlCharsMax: 2_000,
  providerSlotsMax: 1_000_000,
  modelIdCharsMax: 200,
  modelTokensMax: 100_000_000,
  usdPerMillionTokensMax: 1_000_000,
  toolPatternCharsMax: 256,
  descriptionCharsMax: 1_000,
  instructionsCharsMax: 200_000,
  /** The organisation's, a person's, and each file's. */
  standingInstructionsCharsMax: 40_000,
  /** A message may take this much of the window that the instructions leave, and all pins together the second. */
  messageWindowShare: 0.8,
  pinsWindowShare: 0.25,
  pinsMax: 50,
  /** Any window has room for this, so it is not looked up. */
  smallMessageTokens: 500,
  dropNoteCharsMax: 300,
  contextNoteCharsMax: 4_000,
  replacementCharsMax: 50_000,
  contextPartPreviewChars: 400,
  subagentsPerRunMax: 24,
  forkResultsMax: 100,
  copyTransactionMs: 120_000,
  testsPerAgentMax: 100,
  expectationsMax: 20,
  expectedTextCharsMax: 500,
  roundsShownMax: 4,
  /** For the groups, users, tools or models of one entry. */
  conditionsMax: 50,
  matcherTextCharsMax: 2_000,
  listItemsMax: 1_000,
  runRequestsDefault: 50,
  runRequestsMax: 100_000,
  runMinutesDefault: 30,
  runMinutesMax: 10_080,
  runUsdMax: 1_000_000,
  runTokensMax: 1e12,
  /** Roughly what is held for the file tools and a short message, to warn of a dollar limit that is too low. */
  firstRequestTokens: 6_000,

  // Budgets and the ledger
  budgetsMax: 500,
  /** People are warned once this much of a budget is spent. */
  budgetWarnShare: 0.8,
  budgetUsdMax: 10_000_000,
  budgetTokensMax: 1e13,
  /** How often runs that wait for other requests' holds are looked at. Paused ones are looked at with each sweep. */
  holdPollMs: 200,
  /** With thousands of runs held up they are looked at less often, so that it takes this share of a process's time. */
  linePlanningShare: 0.05,
  linePlansPerSlice: 200,
  /** A paused run whose time has come and gone says so anew, but not more often than this: each time adds events. */
  pauseRestatedMs: 15 * 60_000,
  /** No window reaches back further. Only whole days are kept beyond it. */
  counterKeptMs: 40 * 86_400_000,
  counterPruneMs: 3_600_000,

  // Usage
  usageYearMin: 2000,
  usageYearMax: 2099,
  usageDaysMax: 1_100,
  usageFilterCharsMax: 400,
  /** A chart moves from days to weeks, and then to months, to have no more bars than this. */
  usagePeriodsMax: 92,
  usageSeriesMax: 5,
  usageItemsMax: 1_000,
  /** What Postgres may use for each step of cutting the days anew. With its default, it sorts on disk. */
  usageRecutKiB: 64 * 1024,
  usageRunsDefault: 10,
  chargesPerRead: 1_000,

  // Top-ups, appeals and warnings
  /** In force at once, in one account of one budget. */
  topUpsMax: 100,
  /** A suggested top-up is at least this much of its budget. */
  topUpSuggestedShare: 0.25,
  /** For a budget of zero, in micro-dollars and in tokens. */
  topUpSuggestedDefault: { usd: 1_000_000, tokens: 100_000 },
  appealNoteCharsMax: 2_000,
  /** After a decline, so that nobody can mail the admins without end. */
  appealAgainMs: 3_600_000,
  budgetWatchMs: 2_000,
  /** A person's own budgets are watched for this long after their latest request began. */
  budgetWatchedSinceMs: 3_600_000,
  /** Within one window, a warning is given again only after the meter has fallen below this. */
  budgetWarnAgainShare: 0.5,

  // Single sign-on
  claimCharsMax: 500,
  identityProviderMs: 10_000,
  identityReplyBytesMax: 1024 * 1024,
  signInFailureCharsMax: 1_000,

  // The permissions screen
  gridRowsMax: 40,
  gridColumnsMax: 12,
  /** How much of a tool's schema is offered to conditions. Deeper arguments can still be named. */
  argumentLevelsMax: 6,
  argumentsListedMax: 500,
  namesInWarningMax: 5,
  decidedDays: 30,
  ruleVersionsListedMax: 200,
  replayDaysMax: 3_650,
  replayBatchCalls: 2_000,
  /** A replay lets other work go on this often. */
  replaySliceMs: 15,
  replayMsMax: 20_000,
  replayExamplesMax: 50,
  replayValueCharsMax: 80,

  // Notifications
  approvalReminderMs: 4 * 3_600_000,
  /** How long someone has to answer their own call before they are mailed about it. */
  ownAskMailDelayMs: 120_000,
  noticesPerMailMax: 50,
  /** For one attempt, from connecting to the last answer. */
  deliveryMs: 20_000,
  /** Well above an attempt, so that only a dead or frozen process loses its claim. */
  deliveryClaimMs: 60_000,
  /** After each failed attempt. When they are used up, about 18 hours on, the delivery is given up. */
  deliveryWaitsMs: [10_000, 60_000, 300_000, 1_800_000, 7_200_000, 18_000_000, 36_000_000],
  deliveryProblemCharsMax: 500,
  deliveryKeptMs: 30 * 86_400_000,
  deliveryPruneMs: 3_600_000,
  hostCharsMax: 253,
  signingKeyBytesMin: 24,
  signingKeyBytesMax: 64,

  // Connectors
  connectorToolsMax: 200,
  toolDescriptionCharsMax: 10_000,
  schemaCharsMax: 50_000,
  schemaLevelsMax: 40,
  headersMax: 50,
  headerCharsMax: 8_192,
  connectorTimeoutSecondsDefault: 30,
  connectorTimeoutSecondsMax: 600,
  trialCharsMax: 50_000,
  mcpTimeoutSecondsDefault: 60,
  /** How long a run waits for the tools of a server that has none on offer, and how soon another tries again. */
  listingWaitMs: 10_000,
  relistingMs: 60_000,
  personalTokenCharsMax: 8_192,
  connectorSignInMs: 900_000,
  /** Longer than a request to the issuer may take. */
  refreshLockSeconds: 30,
  refreshPollMs: 50,
  /** A token is refreshed this long before it expires, or halfway through a shorter life. */
  refreshAheadMs: 30_000,

  // The config file
  configBytesMax: 2 * 1024 * 1024,
  configSectionEntriesMax: 5_000,
  configAliasesMax: 10_000,
  configProblemsShownMax: 20,
  configTransactionMs: 300_000,

  // Inspecting and reviewing
  phraseCharsMax: 500,
  sightingsMax: 100,
  blockPreviewChars: 120,
  recentPiecesBytes: 64 * 1024 * 1024,
  recentPiecesMs: 5 * 60_000,
  savedTraceRequestsMin: 50,
  previewedBlocksMax: 30,
  wholeBlocksMax: 8,
  wholeBlockCharsMax: 10_000,
  ratingNoteCharsMax: 2_000,
  commentCharsMax: 4_000,
  commentsPerRunMax: 1_000,
  indexedRunsPerRound: 20,
  /** A run is indexed again after this long, and a little longer for each of its requests, since that reads them all. */
  reindexMs: 1_000,
  /** The same while it is running, when it would be out of date again at once. */
  reindexRunningMs: 5_000,
  reindexMsPerRequest: 20,
  /** What a search can find of a run, and of each call's arguments or result. Postgres takes 1 MB of words at most. */
  indexedCharsMax: 120_000,
  indexedCallCharsMax: 5_000,
  digestNamesMax: 100,
  /** The filters offer what the latest so many runs have used. */
  filterSampleRuns: 2_000,
  searchWalkRuns: 2_000,
  exportedRunsMax: 100_000,
  importedEventsMax: 100_000,
  /** All of an import's requests together, each of which is hashed whole. */
  importedSentCharsMax: 10e9,
  importedFreshCharsMax: 200e6,
  importTransactionMs: 120_000,
  skippedTypesMax: 30,

  // Connections
  poolConnectionsMax: 12,
  stepConnectionsMax: 6,
  connectionIdleMs: 60_000,
  /** Each mix of commits leaves a plan on its connection. */
  stepConnectionSecondsMax: 600,
  queueConnectionsMax: 6,
  jobsFetchedAtOnceMax: 8,
  /** Less than this shrinks too little to be worth the time. */
  deflatedBytesMin: 512,
  insertedRowsAtOnceMax: 500,
  batchItemsMax: 200,
  /** How long a batch may be under way before the next one stops waiting for it. */
  batchPatienceMs: 50,
  /** A commit with more bytes than this goes by itself. */
  batchedCommitBytesMax: 256 * 1024,
  /** How long commits that go together wait for a row, before each goes by itself. */
  groupLockMs: 100,
  batchedBlobBytesMax: 64 * 1024,
  /** How long a consumer waits to be told of a job before it looks for itself. */
  queuePollMs: 1_000,
  /** BullMQ's highest priority number. */
  queueRankMax: 2 ** 21 - 1,
  outageRetryMs: 200,
  /** How long a worker holds on to what it could not save. */
  outageMs: 600_000,
  reconnectMs: 500,
  redisPulseMs: 1_000,
  /** A server that leaves the simplest question unanswered for this long is away. */
  answerMs: 4_000,
  /** A request that has taken this long checks that the database is still there. */
  suspicionMs: 1_000,
  closeMs: 1_000,
  /** During an outage, each line of the log is repeated at most this often. */
  outageLogMs: 30_000,
  connectMs: 10_000,
  /** For a proxy to answer CONNECT, which includes its own look-up and connection. */
  tunnelMs: 20_000,
  /** Only there to end the wait on a connection that has died without a word. */
  queryMs: 120_000,
  /** Of a line that says what comes next in a backup. */
  backupLineBytesMax: 1024 * 1024,
  retentionDaysMax: 36_500,
  retentionEveryMs: 60_000,
  /** How far back the health page counts requests and calls. */
  healthWindowMs: 3_600_000,
  transactionWaitMs: 60_000,
  transactionMs: 30_000,
} as const;
