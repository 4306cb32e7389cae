import { z } from "zod";
import { limits } from "@/features/chat/limits";
import { formatBytes } from "@/ui/format";

const ErrorReply = z.object({ error: z.object({ message: z.string() }) });

const unreachable = "The server could not be reached, or the file could not be read.";

/** The server checks the size too, but a browser may report its early refusal as a lost connection. */
export function sizeProblemOf(file: Blob): string | null {
  if (file.size <= limits.uploadBytesMax) return null;
  return `It is over the limit of ${formatBytes(limits.uploadBytesMax)} for one file.`;
}

/** A proxy in between may answer with a page of its own instead of the API's error. */
function refusalOf(status: number, reply: unknown): Error {
  return new Error(ErrorReply.safeParse(reply).data?.error.message ?? `The server answered with status ${status}.`);
}

/** Null when there is nothing at `url`. */
export async function fetchText(url: string, signal: AbortSignal): Promise<string | null> {
  const response = await fetch(url, { signal });
  if (response.status === 404) return null;
  if (!response.ok) throw refusalOf(response.status, await response.json().catch(() => null));
  return response.text();
}

export async function postFile(url: string, file: Blob): Promise<unknown> {
  const response = await fetch(url, { method: "POST", body: file }).catch(() => {
    throw new Error(unreachable);
  });
  const reply: unknown = await response.json().catch(() => null);
  if (!response.ok) throw refusalOf(response.status, reply);
  return reply;
}

interface PutOptions {
  onProgress?(sentBytes: number): void;
  /** The hash of the content that is meant to be replaced. */
  replaces?: string;
}

/** Uses XMLHttpRequest because `fetch` does not report an upload's progress. */
export function putFile(url: string, file: Blob, { onProgress, replaces }: PutOptions = {}): Promise<void> {
  return new Promise((resolve, reject) => {
    const request = new XMLHttpRequest();
    request.open("PUT", url);
    request.responseType = "json";
    request.setRequestHeader("Content-Type", "application/octet-stream");
    if (replaces) request.setRequestHeader("If-Match", `"${replaces}"`);
    request.upload.onprogress = ({ loaded }) => onProgress?.(loaded);
    request.onload = () => (request.status === 200 ? resolve() : reject(refusalOf(request.status, request.response)));
    request.onerror = () => reject(new Error(unreachable));
    request.send(file);
  });
}
