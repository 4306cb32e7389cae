/** How common formats start, as Latin-1. Some, such as a simple PDF, would otherwise pass for text. */
const signatures: [name: string, start: RegExp][] = [
  ["a PDF document", /^%PDF-\d/],
  ["a PNG image", /^\x89PNG/],
  ["a JPEG image", /^\xff\xd8\xff/],
  ["a GIF image", /^GIF8[79]a/],
  ["a WebP image", /^RIFF.{4}WEBP/s],
  ["an older Microsoft Office document", /^\xd0\xcf.\xe0\xa1\xb1/s],
  ["a SQLite database", /^SQLite format 3\0/],
];

const zipStart = "PK\x03\x04";
const zipBased = new Map([
  ["docx", "a Word document"],
  ["xlsx", "an Excel workbook"],
  ["pptx", "a PowerPoint presentation"],
  ["odt", "an OpenDocument text"],
  ["ods", "an OpenDocument spreadsheet"],
]);

/** Names a well-known binary format, such as "a PDF document". The path only tells the ZIP-based ones apart. */
export function binaryFormatOf(bytes: Uint8Array, path = ""): string | undefined {
  const start = String.fromCharCode(...bytes.subarray(0, 16));
  if (start.startsWith(zipStart)) return zipBased.get(path.split(".").at(-1)?.toLowerCase() ?? "") ?? "a ZIP archive";
  return signatures.find(([, signature]) => signature.test(start))?.[0];
}
