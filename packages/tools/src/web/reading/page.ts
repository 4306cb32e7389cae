import { stripVTControlCharacters } from "node:util";
import { readBodyText } from "../../connectors/http/body-text";
import { textOfDocument } from "../../documents/document";
import { containerOf } from "../../documents/kinds";
import { readDocument } from "../../documents/read";
import { limits } from "../../limits";
import { readHtmlPage } from "./html";
import { visibleText } from "./visible-text";

export interface Download {
  /** After its redirects. */
  url: string;
  contentType: string;
  bytes: Uint8Array;
}

/** An `article` is the main text of a web page, and `html` all of one. */
type Format = "article" | "html" | "pdf" | "text";

export type Page =
  /** A text that `isCut` goes on a little past the cap, so that a secret across the cap can still be masked. */
  { kind: "text"; format: Format; text: string; isCut: boolean } | { kind: "other"; format: string };

const htmlType = /^\s*(text\/html|application\/xhtml\+xml)/i;
const unknownType = /^\s*($|;|application\/octet-stream)/i;
const htmlStart = /^\s*<(!doctype html|html|head|body|!--)/i;
const ownCharset = /<meta\b[^>]*?charset\s*=\s*["']?\s*([\w.:-]+)|^<\?xml\b[^>]*?encoding\s*=\s*["']([\w.:-]+)/i;

/** Runs in the documents program, and nowhere else. */
export async function readPage({ url, contentType, bytes }: Download, isWhole: boolean): Promise<Page> {
  if (containerOf(bytes, /\/pdf\b/i.test(contentType) ? "page.pdf" : "") === "pdf")
    return pageOf("pdf", textOfDocument(await readDocument(bytes, "pdf")));

  const body = readBodyText(bytes, withOwnCharset(contentType, bytes), false);
  if (body.kind === "binary") return { kind: "other", format: body.format };
  const isHtml = htmlType.test(contentType) || (unknownType.test(contentType) && htmlStart.test(body.text));
  if (!isHtml) return pageOf("text", stripVTControlCharacters(body.text));
  const { markdown, isArticle } = readHtmlPage(body.text, new URL(url), isWhole);
  return pageOf(isArticle ? "article" : "html", markdown);
}

/** As in browsers, the page's own word counts where the header names no character set. */
function withOwnCharset(contentType: string, bytes: Uint8Array): string {
  const isMarkup = /html|xml/i.test(contentType) || unknownType.test(contentType);
  if (!isMarkup || /;\s*charset=/i.test(contentType)) return contentType;
  const start = Buffer.from(bytes.subarray(0, limits.webCharsetBytes)).toString("latin1");
  const found = ownCharset.exec(start.replace(/<!--.*?-->/gs, ""));
  const label = found?.[1] ?? found?.[2];
  // A label that could be read as ASCII cannot be right about UTF-16.
  return label && !/^utf-?(16|32)/i.test(label) ? `${contentType}; charset=${label}` : contentType;
}

function pageOf(format: Format, read: string): Page {
  const text = visibleText(read);
  const charsMax = limits.webTextCharsMax + limits.secretReachChars;
  return { kind: "text", format, text: text.slice(0, charsMax), isCut: text.length > charsMax };
}
