/** The API's own limits, which the mock enforces. */
export const limits = {
  bodyBytesMax: 32 * 1024 * 1024,
  messagesMax: 100_000,
  breakpointsMax: 4,
  cacheLookbackBlocks: 20,
  thinkingBudgetTokensMin: 1024,
  imageBase64BytesMax: 10 * 1024 * 1024,
  imageSidePixelsMax: 8000,
  /** With more images than this in one request, the lower pixel limit applies. */
  manyImages: 20,
  manyImagesSidePixelsMax: 2000,
} as const;
