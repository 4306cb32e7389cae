export const limits = {
  rulesPerPage: 50,
  /** In a sentence or a table's cell. The rest are counted. */
  namesShownMax: 4,
  examplesShownFirst: 6,
  replayPeriodsDays: [7, 30, 90, 365],
  replayDaysDefault: 30,
} as const;
