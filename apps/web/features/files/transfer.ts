import { z } from "zod";
import { limits } from "@/features/chat/limits";
import { formatBytes } from "@/ui/format";

const ErrorReply = z.object({ error: z.object({ message: z.string() }) });

export function fileUrl(threadId: string, path: string): string {
  const segments = path.toWellFormed().split("/").map(encodeURIComponent);
  return `/api/v1/threads/${encodeURIComponent(threadId)}/files/${segments.join("/")}`;
}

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

/** Uses XMLHttpRequest because `fetch` does not report an upload's progress. */
export function putFile(url: string, file: Blob, onProgress?: (sentBytes: number) => void): Promise<void> {
  return new Promise((resolve, reject) => {
    const request = new XMLHttpRequest();
    request.open("PUT", url);
    request.responseType = "json";
    request.setRequestHeader("Content-Type", "application/octet-stream");
    request.upload.onprogress = ({ loaded }) => onProgress?.(loaded);
    request.onload = () => (request.status === 200 ? resolve() : reject(refusalOf(request.status, request.response)));
    request.onerror = () => reject(new Error("The server could not be reached, or the file could not be read."));
    request.send(file);
  });
}
