export const limits = {
  chunkChars: 12,
  chunkDelayMs: 30,
  /** A long answer gets larger chunks, so that none takes more than a few seconds. */
  chunksPerBlockMax: 150,

  filesReadMax: 20,
  pagesPerFileMax: 20,
  listedItemsMax: 50,
  namedLinesMax: 5,
  quotedCharsMax: 300,
  /** Only the start of a longer message is searched for what it asks. */
  requestCharsMax: 2_000,
  summaryLinesMax: 10,
  numberCharsMax: 60,

  // The bundled connectors
  nameCharsMax: 80,
  messageCharsMax: 4_000,
} as const;
