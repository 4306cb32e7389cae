import { isAscii, isUtf8 } from "node:buffer";
import { analyse, type Match } from "chardet";
import iconv from "iconv-lite";
import { limits } from "../limits";
import { binaryFormatOf } from "./formats";
import { giveWay, lineSlices } from "./slices";

export interface Encoding {
  name: string;
  bom: boolean;
}

// UTF-32LE comes before UTF-16LE, whose mark it starts with.
const byteOrderMarks = [
  { name: "utf-8", mark: [0xef, 0xbb, 0xbf] },
  { name: "utf-32le", mark: [0xff, 0xfe, 0, 0] },
  { name: "utf-32be", mark: [0, 0, 0xfe, 0xff] },
  { name: "utf-16le", mark: [0xff, 0xfe] },
  { name: "utf-16be", mark: [0xfe, 0xff] },
];

/** The text of a file in any common encoding, without its byte order mark. Null when the file is not text. */
export function decodeText(bytes: Uint8Array, bytesMax = bytes.length): string | null {
  const encoding = encodingOf(bytes);
  return encoding && iconv.decode(bytes.subarray(0, bytesMax), encoding.name);
}

export async function decodeInSlices(bytes: Uint8Array, { name }: Encoding, signal: AbortSignal): Promise<string> {
  const decoder = iconv.getDecoder(name);
  const buffer = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  const slices: string[] = [];
  for (let start = 0; start < bytes.length; start += limits.sliceBytes) {
    if (start > 0) await giveWay(signal);
    slices.push(decoder.write(buffer.subarray(start, start + limits.sliceBytes)));
  }
  return [...slices, decoder.end() ?? ""].join("");
}

export async function encodeInSlices(text: string, { name, bom }: Encoding, signal: AbortSignal): Promise<Uint8Array> {
  const encoder = iconv.getEncoder(name, { addBOM: bom });
  // The first write adds the mark, which an empty text keeps too.
  const slices = [encoder.write("")];
  for await (const slice of lineSlices(text, signal)) slices.push(encoder.write(slice));
  return Buffer.concat([...slices, encoder.end() ?? Buffer.alloc(0)]);
}

export function encode(text: string, { name, bom }: Encoding): Uint8Array {
  return iconv.encode(text, name, { addBOM: bom });
}

export function encodingOf(bytes: Uint8Array): Encoding | null {
  const marked = byteOrderMarks.find(({ mark }) => mark.every((byte, index) => bytes[index] === byte));
  if (marked) return { name: marked.name, bom: true };
  if (binaryFormatOf(bytes)) return null;
  const name = unmarkedEncodingOf(bytes);
  return name ? { name, bom: false } : null;
}

// biome-ignore lint/suspicious/noControlCharactersInRegex: most texts hold none, and then need no counting
const oddByte = /[\0-\x07\x0e-\x1a\x1c-\x1f]/;

function unmarkedEncodingOf(bytes: Uint8Array): string | undefined {
  const start = bytes.subarray(0, limits.encodingSampleBytes);
  if (!oddByte.test(Buffer.from(start).toString("latin1"))) return isUtf8(bytes) ? "utf-8" : legacyEncodingOf(bytes);
  const wide = unmarkedUtf16(start);
  if (wide) return wide;

  // Random bytes are one tenth control characters; text has a stray one at most.
  if (count(start, isOddControl) > 1 + start.length / 50) return undefined;
  const nuls = count(start, (byte) => byte === 0);
  if (isUtf8(bytes)) return nuls > Math.max(1, start.length / 2) ? undefined : "utf-8";
  return nuls > start.length / 1_000 ? undefined : legacyEncodingOf(bytes);
}

/** Latin text in UTF-16 has a zero in every other byte. chardet knows UTF-16 only by its mark. */
function unmarkedUtf16(start: Uint8Array): string | undefined {
  if (start.length < 4 || start.length % 2 === 1) return undefined;
  const units = start.length / 2;
  return ["utf-16be", "utf-16le"].find((_, high) => {
    const zeros = count(start, (byte, index) => index % 2 === high && byte === 0);
    const controls = count(start, (byte, index) => index % 2 !== high && (byte === 0 || isOddControl(byte)));
    return zeros > (units * 2) / 3 && controls <= units / 20;
  });
}

/** A control character other than NUL, backspace to carriage return, and the escape of coloured logs. */
function isOddControl(byte: number): boolean {
  return byte > 0 && byte < 0x20 && !(byte >= 0x08 && byte <= 0x0d) && byte !== 0x1b;
}

function count(bytes: Uint8Array, test: (byte: number, index: number) => boolean): number {
  return bytes.reduce((total, byte, index) => total + Number(test(byte, index)), 0);
}

function legacyEncodingOf(bytes: Uint8Array): string {
  // Sampled from where the ASCII ends, which says nothing about the encoding and can be most of a CSV file.
  const firstHigh = firstHighByte(bytes);
  const from = Math.max(bytes.lastIndexOf(0x0a, firstHigh) + 1, firstHigh - limits.encodingSampleBytes / 2);
  const sample = bytes.subarray(from, from + limits.encodingSampleBytes);
  // From a lone pound sign or accent chardet guesses at random, where Western European is by far the likeliest.
  const isTelling = count(sample, (byte) => byte >= 0x80) >= limits.encodingEvidenceBytesMin;
  const best = isTelling ? analyse(sample).find((match) => isPlausible(match, sample)) : undefined;
  // Files that claim ISO-8859-1 are in its Windows superset, as browsers also assume.
  return !best || best.name === "ISO-8859-1" ? "windows-1252" : best.name;
}

function firstHighByte(bytes: Uint8Array): number {
  let start = 0;
  while (start < bytes.length && isAscii(bytes.subarray(start, start + limits.sliceBytes))) start += limits.sliceBytes;
  return start + bytes.subarray(start).findIndex((byte) => byte >= 0x80);
}

/** What a wrong encoding leaves: undecodable bytes, control characters and box drawings. */
const garbled = /[\ufffd\x80-\x9f\u2500-\u259f]/;

/** A little garbling rules an encoding out, unless the rest fits so well that the file must really hold it. */
function isPlausible({ name, confidence }: Match, sample: Uint8Array): boolean {
  if (!iconv.encodingExists(name)) return false;
  // The last character is left out: the end of the sample may have cut it in two.
  return confidence >= limits.encodingSurePercent || !garbled.test(iconv.decode(sample, name).slice(0, -1));
}
