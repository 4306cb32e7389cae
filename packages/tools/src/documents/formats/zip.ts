import { isUtf8 } from "node:buffer";
import { buffer } from "node:stream/consumers";
import { crc32 } from "node:zlib";
import { analyse } from "chardet";
import iconv from "iconv-lite";
import { type Entry, fromBufferPromise, getFileNameLowLevel, type ZipFile } from "yauzl";
import { limits } from "../../limits";
import { megabytes } from "../../text/strings";
import { foldersOf, parsePath, rootPath } from "../../workspace/path";
import { type Member, passwordProblem, Unreadable } from "../document";

export interface ZipEntry {
  name: string;
  bytes: number;
  isLink: boolean;
  /** Throws rather than give more than `bytes`, or other bytes than were packed. */
  chunks(): AsyncIterable<Buffer>;
}

/** What Finder and Explorer add by themselves. */
const litter = /(?:^|\/)(?:__MACOSX\/|(?:\.DS_Store|Thumbs\.db|desktop\.ini)$)/;

/** Reads the list of an archive's files, and unpacks nothing yet. */
export async function listZip(bytes: Uint8Array): Promise<ZipEntry[]> {
  const zip = await fromBufferPromise(Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length), {
    decodeStrings: false,
  }).catch((error: Error) => {
    throw /^End of central directory/.test(error.message) ? new Error("its end is missing") : error;
  });
  // Folders and litter are entries too.
  if (zip.entryCount > 4 * limits.filesMax) throw tooMany();
  const entries: Entry[] = [];
  for await (const entry of zip.eachEntry()) entries.push(entry);
  if (entries.some((entry) => entry.isEncrypted())) throw new Unreadable(passwordProblem);

  const nameOf = namerOf(entries);
  return entries
    .map((entry) => ({
      name: nameOf(entry).replaceAll("\\", "/"),
      bytes: entry.uncompressedSize,
      isLink: entry.externalFileAttributes >>> 28 === 0xa,
      chunks: () => chunksOf(zip, entry),
    }))
    .filter(({ name }) => !name.endsWith("/") && !litter.test(name));
}

export function requireUnpackedWithin(entries: readonly ZipEntry[], bytesMax: number): void {
  const bytes = entries.reduce((sum, entry) => sum + entry.bytes, 0);
  if (bytes <= bytesMax) return;
  throw new Unreadable(`unpacks to ${megabytes(bytes)}, and the limit is ${megabytes(bytesMax)}. Split it up.`);
}

/** Every name and size is checked before the first byte is unpacked. */
export async function unpackZip(entries: readonly ZipEntry[]): Promise<Member[]> {
  if (entries.length > limits.filesMax) throw tooMany();
  requireUnpackedWithin(entries, limits.archiveBytesMax);
  const checked = entries.map((entry) => ({ entry, path: pathOf(entry) }));
  requireTree(checked.map(({ path }) => path));

  const members: Member[] = [];
  for (const { entry, path } of checked) members.push({ path, content: await buffer(entry.chunks()) });
  return members;
}

function pathOf({ name, bytes, isLink }: ZipEntry): string {
  const holds = `holds ${JSON.stringify(name.slice(0, 200))}`;
  if (/^(?:\/|[A-Za-z]:\/)|(?:^|\/)\.\.(?:\/|$)/.test(name)) {
    throw new Unreadable(`${holds}, which would land outside its folder, so nothing was unpacked. Pack it again.`);
  }
  if (isLink) throw new Unreadable(`${holds}, a link to another file. Pack it again without links.`);
  if (bytes > limits.fileBytesMax) {
    throw new Unreadable(`${holds}, which is over the limit of ${megabytes(limits.fileBytesMax)} for a file.`);
  }
  const parsed = parsePath(name);
  if (parsed.ok && parsed.path !== rootPath) return parsed.path;
  throw new Unreadable(`${holds}, which cannot be a file's name. ${parsed.ok ? "" : parsed.problem}`.trim());
}

function requireTree(paths: readonly string[]): void {
  const taken = new Set(paths.flatMap(foldersOf));
  for (const path of paths) {
    if (taken.has(path)) throw new Unreadable(`holds two things named "${path}". Rename one, and pack it again.`);
    taken.add(path);
  }
}

function tooMany(): Unreadable {
  return new Unreadable(`holds more than ${limits.filesMax.toLocaleString("en")} files. Split it up.`);
}

async function* chunksOf(zip: ZipFile, entry: Entry): AsyncGenerator<Buffer> {
  if (!entry.canDecodeFileData()) {
    throw new Unreadable("is packed by a method other than Deflate. Pack it again as an ordinary ZIP archive.");
  }
  let checksum = 0;
  for await (const chunk of await zip.openReadStreamPromise(entry)) {
    checksum = crc32(chunk, checksum);
    yield chunk;
  }
  if (checksum !== entry.crc32) throw new Error("a checksum is wrong");
}

/** macOS writes UTF-8 without saying so, and Windows its own code page, which all the names together may give away. */
function namerOf(entries: readonly Entry[]): (entry: Entry) => string {
  const isDeclared = ({ extraFields }: Entry): boolean => extraFields.some(({ id }) => id === 0x7075);
  const legacy = entries.filter((entry) => !isDeclared(entry) && !isUtf8(entry.fileNameRaw));
  const sample = Buffer.concat(legacy.flatMap(({ fileNameRaw }) => [fileNameRaw, Buffer.from("\n")]));
  // Western names have an accent here and there. The scripts of East Asia come in runs of such bytes.
  const candidates = /[\x80-\xff].[\x80-\xff].[\x80-\xff]/s.test(sample.toString("latin1")) ? analyse(sample) : [];
  const eastern = candidates.find(
    ({ name }) => /^(?:Shift_JIS|GB18030|Big5|EUC-KR)$/.test(name) && !iconv.decode(sample, name).includes("\ufffd"),
  );
  return (entry) => {
    const { generalPurposeBitFlag, fileNameRaw, extraFields } = entry;
    if (isDeclared(entry)) return getFileNameLowLevel(generalPurposeBitFlag, fileNameRaw, extraFields, false);
    return iconv.decode(fileNameRaw, isUtf8(fileNameRaw) ? "utf-8" : (eastern?.name ?? "cp850"));
  };
}
