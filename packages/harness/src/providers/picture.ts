import { createHash } from "node:crypto";

/** How the inspector shows a picture that went out as base64: by a line of text, and by the hash it is stored under. */
export function describePicture(mediaType: string, base64: string): { line: string; sha256: string } {
  return {
    line: `[Picture: ${mediaType}, ${Buffer.byteLength(base64, "base64")} bytes]`,
    sha256: createHash("sha256").update(base64, "base64").digest("hex"),
  };
}
