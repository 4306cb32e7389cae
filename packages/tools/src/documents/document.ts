export type DocumentFormat = "pdf" | "docx" | "xlsx" | "pptx" | "html" | "zip";

/** A page, sheet or slide, a file of an archive, or the whole of a document that has no such parts. */
export interface Part {
  kind: "page" | "sheet" | "slide" | "file" | "body";
  name: string;
  /** CSV for a sheet, and Markdown or plain text for the rest. It has LF line ends. */
  text: string;
  /** A page that is a picture. */
  isScan?: true;
  /** Its author has hidden this sheet or slide. */
  isHidden?: true;
}

export interface Document {
  format: DocumentFormat;
  parts: Part[];
}

/** Goes on from a file's name, and says what to do: `is protected by a password. Save a copy…` */
export interface Problem {
  problem: string;
}

export type Reading = Document | Problem;

/** Raised whenever a file would be read differently, so that what was stored of it is made again. */
export const readingVersion = 1;

export interface Picture {
  mediaType: "image/png" | "image/jpeg";
  content: Uint8Array;
}

export interface Member {
  path: string;
  content: Uint8Array;
}

/** Thrown inside a reader, with the words of a `Problem`. */
export class Unreadable extends Error {}

export const passwordProblem = "is protected by a password. Save a copy without one, and upload that.";

/** What is wrong with a file, for whatever its reader threw. */
export function problemOf(error: unknown): Problem {
  if (error instanceof Unreadable) return { problem: error.message };
  if (error instanceof RangeError && error.message.includes("call stack"))
    return { problem: "is nested too deeply to be read. Save it in a simpler format." };
  const cause = (error instanceof Error ? error.message : String(error)).split("\n")[0]?.replace(/\.$/, "");
  return { problem: `is damaged or incomplete (${cause?.slice(0, 200)}). Save or download it again, and upload that.` };
}

function headingOf({ kind, name, isHidden }: Pick<Part, "kind" | "name" | "isHidden">): string {
  const label = { page: "Page", slide: "Slide", sheet: "Sheet:", file: "File:", body: "" }[kind];
  return label && `--- ${label} ${name}${isHidden ? " (hidden)" : ""} ---\n`;
}

/** One part as `read_file` shows it. */
export function textOfPart(part: Part): string {
  const body = part.isScan ? `[This page is a picture.]\n${part.text}` : part.text;
  return `${headingOf(part)}${body}${body === "" || body.endsWith("\n") ? "" : "\n"}`;
}

export function textOfDocument({ parts }: Document): string {
  return parts.map(textOfPart).join("");
}
