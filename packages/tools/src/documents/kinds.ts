import { posix } from "node:path";
import type { DocumentFormat } from "./document";

/** What a file's first bytes say that it is. `zip` and `compound` are the containers of new and old Office files. */
export type Container = "pdf" | "zip" | "compound" | "picture" | "html";

export type Format = DocumentFormat | "picture" | "text";

const formatNames: Record<Format, string> = {
  pdf: "a PDF document",
  docx: "a Word document",
  xlsx: "an Excel workbook",
  pptx: "a PowerPoint presentation",
  html: "a web page",
  zip: "a ZIP archive",
  picture: "a picture",
  text: "plain text",
};

const extensions: Record<Format, string> = {
  pdf: "pdf",
  docx: "docx docm dotx doc",
  xlsx: "xlsx xlsm xltx xls",
  pptx: "pptx pptm ppsx ppt",
  html: "html htm xhtml",
  zip: "zip",
  picture: "png jpg jpeg gif webp tif tiff",
  text: "txt csv tsv md json",
};

const starts: [Container, RegExp][] = [
  ["pdf", /^(?:\xef\xbb\xbf)?\s*%PDF-\d/],
  // biome-ignore lint/suspicious/noControlCharactersInRegex: that is how an archive starts
  ["zip", /^PK(?:\x03\x04|\x05\x06)/],
  ["compound", /^\xd0\xcf.\xe0\xa1\xb1/s],
  ["picture", /^(?:\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF.{4}WEBP|II\*\0|MM\0\*)/s],
];

export function extensionOf(path: string): string {
  return posix.extname(path).slice(1).toLowerCase();
}

/** The format that a file's name promises. */
export function formatByName(path: string): Format | undefined {
  const extension = extensionOf(path);
  return (Object.keys(extensions) as Format[]).find((format) => extensions[format].split(" ").includes(extension));
}

export function isDocumentName(path: string): boolean {
  const format = formatByName(path);
  return format !== undefined && format !== "text" && format !== "picture";
}

/** The bytes decide. The name counts only for HTML, which is also text, and which many systems export as `.xls`. */
export function containerOf(bytes: Uint8Array, path: string): Container | undefined {
  const start = Buffer.from(bytes.subarray(0, 1024)).toString("latin1");
  const found = starts.find(([, signature]) => signature.test(start))?.[0];
  if (found || bytes.length === 0) return found;
  const named = formatByName(path);
  if (named === "pdf" && /%PDF-\d/.test(start)) return "pdf";
  return named === "html" || (isDocumentName(path) && /<(?:!doctype html|html|table)\b/i.test(start))
    ? "html"
    : undefined;
}

/** A sentence for a file that is not what its name says. */
export function mislabelOf(path: string, actual: Format): string | undefined {
  const named = formatByName(path);
  if (named === undefined || named === actual) return undefined;
  return `Its name ends in .${extensionOf(path)}, but it is ${formatNames[actual]}, and was read as that.`;
}

export function nameOfFormat(format: Format): string {
  return formatNames[format];
}
