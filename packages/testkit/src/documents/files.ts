import { PDFDocument, StandardFonts } from "@cantoo/pdf-lib";
import { strToU8, zipSync } from "fflate";
import readExcelFile from "read-excel-file/node";
import sharp from "sharp";
import writeExcelFile, { type SheetData } from "write-excel-file/node";

// These make and read files with other libraries than the product's own readers and writers, wherever there is one.

/** A page is its lines, or a PNG picture, as a scanner makes. */
export async function pdfOf(
  pages: (string[] | Uint8Array)[],
  { password }: { password?: string } = {},
): Promise<Uint8Array> {
  const pdf = await PDFDocument.create();
  const font = await pdf.embedFont(StandardFonts.Helvetica);
  for (const content of pages) {
    const page = pdf.addPage([595, 842]);
    if (content instanceof Uint8Array) page.drawImage(await pdf.embedPng(content), { width: 595, height: 842 });
    else for (const [row, line] of content.entries()) page.drawText(line, { x: 56, y: 786 - 16 * row, size: 11, font });
  }
  if (password) pdf.encrypt({ userPassword: password, ownerPassword: password });
  return pdf.save();
}

export function pngOf(width: number, height: number, background = "teal"): Promise<Uint8Array> {
  return sharp({ create: { width, height, channels: 3, background } })
    .png()
    .toBuffer();
}

export function xlsxOf(sheets: Record<string, SheetData>): Promise<Uint8Array> {
  return writeExcelFile(Object.entries(sheets).map(([sheet, data]) => ({ sheet, data }))).toBuffer();
}

/** Each sheet's rows, with numbers and dates as such. */
export async function sheetsOf(xlsx: Uint8Array): Promise<Record<string, unknown[][]>> {
  return Object.fromEntries((await readExcelFile(Buffer.from(xlsx))).map(({ sheet, data }) => [sheet, data]));
}

export function zipOf(files: Record<string, string | Uint8Array>): Uint8Array {
  const entries = Object.entries(files).map(([name, given]) => [
    name,
    typeof given === "string" ? strToU8(given) : given,
  ]);
  return zipSync(Object.fromEntries(entries));
}

export { unzipSync as unzip } from "fflate";
