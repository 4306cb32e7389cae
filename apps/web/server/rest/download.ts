import { posix } from "node:path";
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
      "Content-Disposition": contentDisposition(name),
      "Content-Security-Policy": "sandbox; default-src 'none'",
      "Cross-Origin-Resource-Policy": "same-origin",
    },
  });
}
