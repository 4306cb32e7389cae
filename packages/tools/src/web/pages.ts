import { LRUCache } from "lru-cache";
import type { Documents } from "../documents/documents";
import { limits } from "../limits";
import { statusLine } from "./causes";
import { download, type Reach } from "./download";
import { parsePrivateHost } from "./private-hosts";
import type { Page } from "./reading/page";
import { withoutFragment } from "./urls";
import { type Failure, failure } from "./web-tool";

export interface PageSource extends Reach {
  /** What may be fetched although it is not public, in the forms that `parsePrivateHost` reads. */
  privateHosts: readonly string[];
  /** Pages are kept for the thread that fetched them. Without one, none is kept. */
  threadId?: string;
}

export interface Wanted {
  url: URL;
  isWhole: boolean;
  /** The model reads on in a text that it has begun, so the same text is better than a newer one. */
  isContinued: boolean;
}

export type FetchedPage = Extract<Page, { kind: "text" }> & { url: URL; isKept: boolean };

const accept = "text/html, application/xhtml+xml, text/markdown;q=0.9, application/pdf;q=0.9, */*;q=0.8";
const media = /^(image(?!\/svg)|audio|video|font)\/[\w.+-]+/i;

/** One for the process, so that its cap holds however many threads there are, and a run that parks finds its page again. */
const kept = new LRUCache<string, FetchedPage>({
  max: limits.webCachedPagesMax,
  maxSize: limits.webCachedCharsMax,
  sizeCalculation: ({ text }) => text.length + 1,
  ttl: limits.webCachedMs,
  ttlAutopurge: true,
});

export async function fetchPage(
  { url, isWhole, isContinued }: Wanted,
  source: PageSource & { documents: Documents },
  signal: AbortSignal,
): Promise<FetchedPage | Failure> {
  const { threadId, privateHosts, documents, ...reach } = source;
  // With the list, so that a host that is taken off it cannot be read on from here.
  const key = JSON.stringify([threadId, privateHosts, withoutFragment(url), isWhole]);
  const known = isContinued && kept.get(key);
  if (known) return known;

  const listed = privateHosts.flatMap((entry) => parsePrivateHost(entry) ?? []);
  const terms = { listed, accept, bytesMax: limits.webBytesMax, followsRedirects: true, screen, signal };
  const body = await download(url, { ...reach, ...terms });
  if (body.kind === "failed") return body;
  const page = await documents.run({ kind: "page", download: { ...body, url: body.url.href }, isWhole }, signal);
  // What follows a problem's first sentence is advice for someone who has the file.
  if ("problem" in page) return failure("Unreadable", `The answer ${page.problem.replace(/\. [A-Z][^()]*$/, ".")}`);
  if (page.kind === "other") return notReadable(page.format);

  const fetched = { ...page, url: body.url, isKept: false };
  if (threadId) kept.set(key, { ...fetched, isKept: true });
  return fetched;
}

function screen({ ok, status, headers }: Response, { host }: URL): Failure | undefined {
  if (!ok) return failure(statusLine(status), `${host} answered ${statusLine(status)}. ${adviceFor(status)}`);
  const type = media.exec(headers.get("content-type") ?? "")?.[0];
  return type === undefined ? undefined : notReadable(type);
}

function adviceFor(status: number): string {
  if (status === 401 || status === 403)
    return "The page needs a sign-in, or turns programs away. Use another source, or ask the person to upload it.";
  if (status === 429) return "It asks for fewer requests. Do not repeat this one at once.";
  return status >= 500 ? "The site has a fault. It is safe to try again later." : "Check the address.";
}

function notReadable(format: string): Failure {
  const advice = "Only web pages, PDFs and text can be read. If it is needed, ask the person to upload it.";
  return failure("Not a page", `The answer is ${format}. ${advice}`);
}
