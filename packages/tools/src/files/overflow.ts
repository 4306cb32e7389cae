import type { Overflow } from "@roundtrip/harness";
import { limits } from "../limits";
import { decodeText, encode } from "../text/decode";
import { withLf } from "../text/strings";
import { isInside } from "../workspace/path";
import { fileWrite } from "../workspace/workspace";

export const resultsFolder = ".results";

export function isSavedResult(path: string): boolean {
  return path === resultsFolder || isInside(path, resultsFolder);
}

/** Saves a result that was cut, so that the model can page through the rest with `read_file`. */
export const overflowToWorkspace: Overflow = (callId, text, keptChars) => {
  const plain = encode(text, { name: "utf-8", bom: false });
  // A result that is full of control characters would read back as binary, unless a mark declares it text.
  const content = decodeText(plain) === text.toWellFormed() ? plain : encode(text, { name: "utf-8", bom: true });
  const saved = fileWrite(resultsFolder, content);
  // The model chooses the id: it may be anything, and may repeat.
  const name = callId.replace(/[^\w-]/g, "_").slice(0, limits.resultNameCharsMax);
  const path = `${resultsFolder}/${name}-${saved.sha256.slice(0, 8)}.txt`;
  const offset = withLf(text.slice(0, keptChars)).length;
  return {
    change: { ...saved, path },
    advice: `Call read_file with path "${path}" and offset ${offset} for the rest.`,
  };
};
