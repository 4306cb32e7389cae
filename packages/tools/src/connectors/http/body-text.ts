import iconv from "iconv-lite";
import { encodingOf } from "../../text/decode";
import { binaryFormatOf } from "../../text/formats";

export type BodyText = { kind: "text"; text: string } | { kind: "binary"; format: string };

const mediaType = /^(image(?!\/svg)|audio|video|font)\//;

/** Decodes by the byte order mark, or else the declared charset, or else the look of the bytes. */
export function readBodyText(bytes: Uint8Array, contentType: string, isCut: boolean): BodyText {
  const type = contentType.split(";")[0]?.trim().toLowerCase() ?? "";
  const known = binaryFormatOf(bytes);
  if (known || mediaType.test(type)) return { kind: "binary", format: known ?? type };

  const guessed = encodingOf(isCut ? withoutLastCharacter(bytes) : bytes);
  const declared = declaredCharset(contentType);
  // Some servers claim UTF-8 for whatever they send.
  const isCredible = guessed || /^utf-?(16|32)/.test(declared ?? "");
  const encoding = guessed?.bom || !isCredible ? guessed?.name : (declared ?? guessed?.name);
  return encoding
    ? { kind: "text", text: iconv.decode(bytes, encoding) }
    : { kind: "binary", format: type || "binary" };
}

function declaredCharset(contentType: string): string | undefined {
  const label = /;\s*charset="?([\w.:-]+)/i.exec(contentType)?.[1]?.toLowerCase();
  // As browsers do.
  if (label && /^(iso-8859-1|latin1|(us-)?ascii)$/.test(label)) return "windows-1252";
  return label && iconv.encodingExists(label) ? label : undefined;
}

/** Half a character at the end would make all of a UTF-8 text look like a legacy encoding. */
function withoutLastCharacter(bytes: Uint8Array): Uint8Array {
  return bytes.subarray(
    0,
    bytes.findLastIndex((byte) => (byte & 0xc0) !== 0x80),
  );
}
