import { deflateRawSync, inflateRawSync, type ZlibOptions } from "node:zlib";
import { limits } from "../limits";

// The first byte of a stored payload says how the rest is encoded.
const plain = 0;
const deflated = 1;

export function pack(data: string | Uint8Array): Buffer<ArrayBuffer> {
  const bytes = typeof data === "string" ? Buffer.from(data) : data;
  const smaller = bytes.length < limits.deflatedBytesMin ? bytes : deflateRawSync(bytes, settingsFor(bytes));
  return Buffer.concat(smaller.length < bytes.length ? [Buffer.of(deflated), smaller] : [Buffer.of(plain), bytes]);
}

/** For a payload of a few kilobytes, clearing zlib's usual tables takes longer than deflating it. */
function settingsFor({ length }: Uint8Array): ZlibOptions {
  return length <= 2 ** 13 ? { level: 4, memLevel: 5, windowBits: 13, chunkSize: 4_000 } : { level: 4 };
}

export function unpack(payload: Uint8Array): Buffer {
  const rest = payload.subarray(1);
  if (payload[0] === plain) return Buffer.from(rest);
  if (payload[0] === deflated) return inflateRawSync(rest);
  throw new Error(`A stored payload has the unknown encoding ${payload[0]}`);
}

export function packJson(value: unknown): Buffer<ArrayBuffer> {
  return pack(JSON.stringify(value));
}

export function unpackJson(payload: Uint8Array): unknown {
  return JSON.parse(unpack(payload).toString());
}

/** Makes text fit for a `text` column, which takes neither NUL nor half a surrogate pair. */
export function storable(text: string): string {
  return text.toWellFormed().replaceAll("\0", "\ufffd");
}

/** Text that stands for itself in a LIKE pattern. Prisma's `contains` leaves the wildcards as they are, too. */
export function likeLiteral(text: string): string {
  return storable(text).replace(/[\\%_]/g, "\\$&");
}
