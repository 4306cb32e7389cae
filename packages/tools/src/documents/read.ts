import { limits } from "../limits";
import { decodeText } from "../text/decode";
import { withLf } from "../text/strings";
import {
  type Document,
  type Member,
  type Part,
  passwordProblem,
  problemOf,
  textOfDocument,
  Unreadable,
} from "./document";
import { OfficePackage } from "./formats/office";
import { listZip, requireUnpackedWithin, unpackZip } from "./formats/zip";
import { type Container, containerOf } from "./kinds";

type Readable = Exclude<Container, "picture">;

/** Each reader is loaded when it is first needed, since most programs only ever meet one format. */
export async function readDocument(bytes: Uint8Array, container: Readable, isNested = false): Promise<Document> {
  const { format, parts } = await partsOf(bytes, container, isNested);
  if (parts.reduce((sum, { text }) => sum + text.length, 0) > limits.documentCharsMax) {
    throw new Unreadable(
      `holds more than ${limits.documentCharsMax / 2 ** 20} million characters of text. Split it up.`,
    );
  }
  const clean = (text: string): string => withLf(text).toWellFormed();
  return {
    format,
    parts: parts.map((part) => ({ ...part, name: clean(part.name).replaceAll("\n", " "), text: clean(part.text) })),
  };
}

async function partsOf(bytes: Uint8Array, container: Readable, isNested: boolean): Promise<Document> {
  if (container === "pdf") return { format: "pdf", parts: (await import("./formats/pdf")).readPdf(bytes) };
  if (container === "html") return { format: "html", parts: (await import("./formats/html")).readHtml(bytes) };
  if (container === "compound") throw new Unreadable(compoundProblem(bytes));

  const entries = await listZip(bytes);
  const office = new OfficePackage(entries);
  if (office.has("mimetype") && office.has("content.xml")) {
    throw new Unreadable("is an OpenDocument file. Save it as .docx, .xlsx, .pptx or PDF, and upload that.");
  }
  const main = (await office.linksOf("")).find(({ type }) => type === "officeDocument")?.part;
  if (main === undefined) {
    if (isNested) throw new Unreadable("is an archive within an archive. Unpack the outer one first.");
    const parts: Part[] = [];
    for (const member of await unpackZip(entries)) parts.push(await partOfMember(member));
    return { format: "zip", parts };
  }

  requireUnpackedWithin(entries, limits.officeBytesMax);
  if (/^xl\/.*\.xml$/i.test(main))
    return { format: "xlsx", parts: await (await import("./formats/xlsx")).readXlsx(office, main) };
  if (/^ppt\//i.test(main))
    return { format: "pptx", parts: await (await import("./formats/pptx")).readPptx(office, main) };
  if (/^word\//i.test(main))
    return { format: "docx", parts: await (await import("./formats/docx")).readDocx(office, main, bytes) };
  throw new Unreadable("is an Office file of a kind that cannot be read. Save it as .docx, .xlsx, .pptx or PDF.");
}

/** Office keeps an encrypted file of today in the container of its old formats. */
function compoundProblem(bytes: Uint8Array): string {
  if (Buffer.from(bytes).includes("EncryptedPackage", 0, "utf16le")) return passwordProblem;
  return "is in a format of Office 2003 or earlier. Save it as .docx, .xlsx or .pptx, and upload that.";
}

/** One bad file must not cost the rest of its archive. */
async function partOfMember({ path, content }: Member): Promise<Part> {
  const container = containerOf(content, path);
  const part = { kind: "file", name: path } as const;
  if (container === "picture")
    return { ...part, text: "[A picture. It can be looked at once the archive is unpacked.]" };
  if (!container) return { ...part, text: decodeText(content) ?? `[Not text: ${content.length} bytes.]` };
  try {
    return { ...part, text: textOfDocument(await readDocument(content, container, true)) };
  } catch (error) {
    return { ...part, text: `[This file ${problemOf(error).problem}]` };
  }
}
