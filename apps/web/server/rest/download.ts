import { posix } from "node:path";
import type { Export } from "@roundtrip/service";
import { create as contentDisposition } from "content-disposition";

/** Only formats that cannot hold a script get their own type, which lets the chat preview them. SVG can hold one. */
const imageTypes = new Map([
  [".png", "image/png"],
  [".jpg", "image/jpeg"],
  [".jpeg", "image/jpeg"],
  [".gif", "image/gif"],
  [".webp", "image/webp"],
]);

/** People and models wrote these bytes, so a browser must never run them with our origin's sign-in. */
export function download(content: Uint8Array<ArrayBuffer>, path?: string): Response {
  const name = path && posix.basename(path);
  return new Response(content, {
    headers: {
      "Content-Type": imageTypes.get(posix.extname(name ?? "").toLowerCase()) ?? "application/octet-stream",
      "Content-Length": String(content.byteLength),
      ...attachment(name),
    },
  });
}

/** Written as the reader takes it. A failure breaks the connection, so that half an export cannot pass for the whole. */
export function downloadExport(
  { name, mediaType, text }: Export<string | Uint8Array>,
  onError: (error: unknown) => void,
): Response {
  const reader = new AbortController();
  const chunks = text(reader.signal)[Symbol.asyncIterator]();
  const body = new ReadableStream<Uint8Array>(
    {
      async pull(controller) {
        try {
          const { done, value } = await chunks.next();
          if (reader.signal.aborted) return;
          if (done) controller.close();
          else controller.enqueue(Buffer.from(value));
        } catch (error) {
          onError(error);
          controller.error(error);
        }
      },
      async cancel() {
        reader.abort();
        await chunks.return?.();
      },
    },
    { highWaterMark: 0 },
  );
  return new Response(body, { headers: { "Content-Type": mediaType, ...attachment(name) } });
}

function attachment(name: string | undefined): Record<string, string> {
  return {
    "Content-Disposition": contentDisposition(name),
    "Content-Security-Policy": "sandbox; default-src 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
  };
}
