export const limits = {
  fileBytesMax: 50 * 1024 * 1024,
  /** Every stored version counts, because the journal refers to it. */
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
  searchWordsMax: 12,
  /** Of each file, in a search that finds the words only apart. */
  searchLooseLinesMax: 5,
  /** How many files a message names before it counts the rest. */
  filesNamedMax: 20,
  similarPathsMax: 3,
  resultNameCharsMax: 64,

  /** How much of a file is looked at to tell its encoding. */
  encodingSampleBytes: 64 * 1024,
  encodingEvidenceBytesMin: 4,
  encodingSurePercent: 70,

  /** For one job on one document. */
  documentMs: 30_000,
  documentMemoryBytesMax: 1024 ** 3,
  documentCharsMax: 50 * 1024 * 1024,
  documentProgramsMax: 2,
  /** A program that has grown past this is ended after its job, because WebAssembly never gives memory back. */
  programKeptBytesMax: 300 * 1024 * 1024,
  programIdleMs: 60_000,
  spareIdleMs: 600_000,
  programWatchMs: 20,
  programErrorCharsMax: 4_000,
  archiveBytesMax: 250 * 1024 * 1024,
  /** An Office file is an archive too, and its XML is read as a stream. */
  officeBytesMax: 1024 ** 3,
  pdfPagesMax: 10_000,
  picturePixelsMax: 100_000_000,
  picturesPerReadMax: 5,
  /** A page with pictures and less text than this, such as a stamp or a page number, counts as scanned. */
  scanCharsMax: 40,
  /** Shorter rows are filled up to the sheet's width, unless a stray cell has made it wider than this. */
  paddedColumnsMax: 256,
  /** Excel's own. */
  sheetRowsMax: 1_048_576,
  sheetColumnsMax: 16_384,
  cellCharsMax: 32_767,
  sheetNameCharsMax: 31,
  writeSourcesMax: 50,

  subagentsPerCallMax: 8,
  subagentTitleCharsMax: 80,
  subagentPromptCharsMax: 50_000,
  /** For copying the workspace once for each subagent. The wait for them takes no time of the call's. */
  delegateTimeoutMs: 300_000,
  commandCharsMax: 100_000,
  commandSecondsDefault: 60,
  commandSecondsMax: 300,
  /** For waiting for a turn, converting and copying, beside the command's own time. */
  shellMarginMs: 300_000,
  shellPathsMax: 1_000,
  shellCopyBytesMax: 500 * 1024 * 1024,
  /** Under bubblewrap, each of /run and /dev/shm. */
  shellSystemFolderBytes: 64 * 1024 * 1024,
  /** What a command can add to its copy, and what can be kept of that. */
  shellScratchBytes: 500 * 1024 * 1024,
  shellChangesBytesMax: 200 * 1024 * 1024,
  shellEntriesMax: 100_000,
  shellMemoryBytesMax: 1024 ** 3,
  shellProcessesMax: 64,
  shellOutputBytesMax: 1024 * 1024,
  shellWatchMs: 50,
  /** In one worker. */
  shellsAtOnceMax: 4,
  /** How much of the workspace is loaded at once. */
  batchBytes: 4 * 1024 * 1024,
  probeMs: 20_000,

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

  /** For one address, from its lookup to the last byte, redirects included. */
  webDownloadMs: 30_000,
  /** Before the next of a host's addresses is tried. */
  webAttemptMs: 2_000,
  /** For the download, the wait for a reader, and the reading. */
  webToolMs: 120_000,
  /** Of a page, once unpacked. */
  webBytesMax: 20 * 1024 * 1024,
  webTextCharsMax: 2_000_000,
  webTitleCharsMax: 300,
  webUrlCharsMax: 8_000,
  webRedirectsMax: 10,
  /** How far into a page its character set is looked for. */
  webCharsetBytes: 16 * 1024,
  /** An article that holds less of its page's text than this was probably picked by mistake. */
  webArticlePercentMin: 30,
  webCachedMs: 600_000,
  /** For all the threads of a process together. */
  webCachedCharsMax: 32_000_000,
  webCachedPagesMax: 1_000,
  webSearchBytesMax: 2 * 1024 * 1024,
  webSearchPagesMax: 20,
  webResultsMax: 30,
  webSnippetCharsMax: 500,

  /** For starting or reaching an MCP server, and again for listing its tools. */
  mcpConnectMs: 30_000,
  /** After a start that failed, calls fail at once for this long, so that a hundred runs do not each start it. */
  mcpRetryAfterMs: 2_000,
  mcpIdleMs: 600_000,
  /** How long a listing is relied on, for a server that does not announce its changes. */
  mcpListingMs: 60_000,
  mcpGoodbyeMs: 1_000,
  mcpSignInRequestMs: 15_000,
  /** Of one message from a server, pictures included. */
  mcpMessageBytesMax: 20 * 1024 * 1024,
  /** However often it reports progress. */
  mcpCallMsMax: 3_600_000,
  /** Of a program's output that is not MCP, within that time. Reading more would slow every other run. */
  mcpNoiseBytesMax: 2 * 1024 * 1024,
  mcpNoiseMs: 5_000,
  /** As JSON. A larger tool is kept by its name alone. */
  mcpToolCharsMax: 250_000,
  mcpListingCharsMax: 5_000_000,
  mcpToolsMax: 1_000,
  mcpPagesMax: 200,
  mcpToolNameCharsMax: 128,
  mcpDescriptionCharsMax: 20_000,
  mcpSchemaCharsMax: 100_000,
  mcpSchemaLevelsMax: 40,
  /** How many of a schema's references are written out for the model. */
  mcpSchemaReferencesMax: 200,
  /** Of a program's last words on standard error, and of a server's error message. */
  mcpErrorCharsMax: 1_000,

  openApi: {
    bytesMax: 20 * 1024 * 1024,
    operationsMax: 5_000,
    /** How deep an operation's schemas are followed, and how large they may get, before the rest is left open. */
    schemaLevelsMax: 8,
    schemaCharsMax: 16_000,
    /** YAML takes far more time and memory to parse than JSON. */
    yamlCharsMax: 10 * 1024 * 1024,
    yamlSliceChars: 32 * 1024,
    /** With every alias written out. */
    yamlValuesMax: 5_000_000,
    /** Of references that lead to references, and of `allOf` within `allOf`. */
    referenceHopsMax: 32,
    pathCharsMax: 2_000,
    parametersMax: 200,
    serversMax: 20,
    notesMax: 8,

    /** Leaves room for the connector's name in the 64 characters that providers take. */
    nameCharsMax: 48,
    nameHashChars: 6,
    /** Leaves room for a prefix and a number. */
    parameterNameCharsMax: 52,
    labelCharsMax: 120,
    descriptionCharsMax: 1_000,
    parameterDescriptionCharsMax: 300,
    /** A longer list of allowed values is left to the API to check. */
    enumCharsMax: 2_000,
  },
} as const;
