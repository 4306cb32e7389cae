/// <reference types="emscripten" />
import { readFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { init, type WrappedPdfiumModule } from "@embedpdf/pdfium";
import { limits } from "../../limits";
import { type Part, passwordProblem, Unreadable } from "../document";
import { asLaidOut, type Word } from "./layout";

export interface Pixels {
  rgba: Uint8Array;
  width: number;
  height: number;
}

// From PDFium's headers.
const wrongPassword = 4;
const otherSecurity = 5;
const textObject = 1;
const withAnnotationsAsRgba = 0x01 | 0x10;
const white = 0xffffffff;

const space = 0x20;
const rightToLeft = /[\p{Script=Arabic}\p{Script=Hebrew}]/u;

const pdfium = await start();

async function start(): Promise<WrappedPdfiumModule> {
  const wasm = await readFile(createRequire(import.meta.url).resolve("@embedpdf/pdfium/pdfium.wasm"));
  const module = await init({ wasmBinary: new Uint8Array(wasm).buffer });
  module.PDFiumExt_Init();
  return module;
}

export function readPdf(bytes: Uint8Array): Part[] {
  return withDocument(bytes, (document, pages) =>
    Array.from({ length: pages }, (_, index) =>
      withPage(document, index, (page): Part => {
        const found = textOf(page);
        // A font that does not say which letters it draws yields noise, so that page can only be looked at.
        const isNoise = found.replace(/[^\p{Cc}\p{Co}\ufffd]|\s/gu, "").length > found.replace(/ +/g, " ").length / 3;
        const text = isNoise ? "" : found.replace(/[^\P{Cc}\n\t]/gu, "");
        const isScan = isNoise || (text.length < limits.scanCharsMax && hasGraphics(page));
        const lines = [text, ...fieldsOf(page)].filter(Boolean).join("\n");
        return { kind: "page", name: String(index + 1), text: lines, ...(isScan && { isScan }) };
      }),
    ),
  );
}

/** `number` counts from 1. */
export function drawPdfPage(bytes: Uint8Array, number: number, sidePixels: number): Pixels {
  return withDocument(bytes, (document, pages) => {
    if (number > pages) throw new Unreadable(`has no page ${number}: its last is ${pages}.`);
    return withPage(document, number - 1, (page) => {
      const sides = [pdfium.FPDF_GetPageWidthF(page), pdfium.FPDF_GetPageHeightF(page)];
      const [width = 1, height = 1] = sides.map((side) =>
        Math.max(1, Math.round((side * sidePixels) / Math.max(...sides))),
      );
      const bitmap = pdfium.FPDFBitmap_Create(width, height, 1);
      try {
        pdfium.FPDFBitmap_FillRect(bitmap, 0, 0, width, height, white);
        pdfium.FPDF_RenderPageBitmap(bitmap, page, 0, 0, width, height, 0, withAnnotationsAsRgba);
        const start = pdfium.FPDFBitmap_GetBuffer(bitmap);
        return { rgba: pdfium.pdfium.HEAPU8.slice(start, start + 4 * width * height), width, height };
      } finally {
        pdfium.FPDFBitmap_Destroy(bitmap);
      }
    });
  });
}

function withDocument<T>(bytes: Uint8Array, use: (document: number, pages: number) => T): T {
  return withMemory(bytes.length, (address) => {
    pdfium.pdfium.HEAPU8.set(bytes, address);
    const document = pdfium.FPDF_LoadMemDocument(address, bytes.length, "");
    if (!document) {
      const isLocked = [wrongPassword, otherSecurity].includes(pdfium.FPDF_GetLastError());
      throw isLocked ? new Unreadable(passwordProblem) : new Error("it starts as a PDF, but its pages cannot be found");
    }
    try {
      const pages = pdfium.FPDF_GetPageCount(document);
      if (pages > limits.pdfPagesMax)
        throw new Unreadable(`has ${pages} pages, and the limit is ${limits.pdfPagesMax}. Split it up.`);
      return use(document, pages);
    } finally {
      pdfium.FPDF_CloseDocument(document);
    }
  });
}

function withPage<T>(document: number, index: number, use: (page: number) => T): T {
  const page = pdfium.FPDF_LoadPage(document, index);
  if (!page) throw new Error(`page ${index + 1} cannot be opened`);
  try {
    return use(page);
  } finally {
    pdfium.FPDF_ClosePage(page);
  }
}

function withMemory<T>(bytes: number, use: (address: number) => T): T {
  const address = pdfium.pdfium.wasmExports.malloc(bytes);
  try {
    return use(address);
  } finally {
    pdfium.pdfium.wasmExports.free(address);
  }
}

/** Has `fill` write UTF-16 with a closing NUL into `bytes` of memory. */
function readWide(bytes: number, fill: (address: number) => void): string {
  if (bytes <= 2) return "";
  return withMemory(bytes, (address) => {
    pdfium.pdfium.HEAPU8.fill(0, address, address + bytes);
    fill(address);
    return Buffer.from(pdfium.pdfium.HEAPU8.subarray(address, address + bytes))
      .toString("utf16le")
      .replace(/\0+$/, "");
  });
}

function textOf(page: number): string {
  const textPage = pdfium.FPDFText_LoadPage(page);
  const chars = pdfium.FPDFText_CountChars(textPage);
  const text = readWide(2 * (chars + 1), (address) => pdfium.FPDFText_GetText(textPage, 0, chars, address));
  const canLayOut = pdfium.FPDFPage_GetRotation(page) === 0 && !rightToLeft.test(text);
  const words = canLayOut && wordsOf(textPage, chars);
  pdfium.FPDFText_ClosePage(textPage);
  // PDFium marks a hyphen at which it has joined two lines.
  return ((words && asLaidOut(words)) || text.trim())
    .replaceAll("\ufffe", "-")
    .replaceAll("\x02", "-")
    .replaceAll("\r\n", "\n");
}

/** Undefined if much of the text does not run level, so that rows cannot be told by their height. */
function wordsOf(textPage: number, chars: number): Word[] | undefined {
  return withMemory(16, (address) => {
    function boxOf(index: number): Omit<Word, "text"> {
      pdfium.FPDFText_GetLooseCharBox(textPage, index, address);
      const [left = 0, top = 0, right = 0, bottom = 0] = new Float32Array(pdfium.pdfium.HEAPU8.buffer, address, 4);
      return { left, right, middle: (top + bottom) / 2, height: top - bottom };
    }
    const words: Word[] = [];
    let [text, start, slanted] = ["", 0, 0];
    for (let index = 0; index <= chars; index++) {
      const code = index < chars ? pdfium.FPDFText_GetUnicode(textPage, index) : space;
      const endsLine = code === 0x02 || code === 0xfffe;
      if (text === "") start = index;
      if (code > space || endsLine) text += String.fromCodePoint(Math.min(code, 0x10ffff));
      if (text === "" || (code > space && !endsLine)) continue;
      const [first, last] = [boxOf(start), boxOf(endsLine ? index : index - 1)];
      if (Math.abs(first.middle - last.middle) > first.height / 2) slanted++;
      words.push({ ...first, text, right: Math.max(first.right, last.right) });
      text = "";
    }
    return slanted > words.length / 4 ? undefined : words;
  });
}

function hasGraphics(page: number): boolean {
  const objects = Array.from({ length: pdfium.FPDFPage_CountObjects(page) }, (_, index) =>
    pdfium.FPDFPage_GetObject(page, index),
  );
  return objects.some((object) => pdfium.FPDFPageObj_GetType(object) !== textObject);
}

/** What was typed into a form, and people's notes. Neither is part of the page's own text. */
function fieldsOf(page: number): string[] {
  const form = Array.from({ length: pdfium.FPDFPage_GetAnnotCount(page) }, (_, index) => {
    const annotation = pdfium.FPDFPage_GetAnnot(page, index);
    const [name, value, note] = ["T", "V", "Contents"].map((key) => {
      const bytes = pdfium.FPDFAnnot_GetStringValue(annotation, key, 0, 0);
      return readWide(bytes, (address) => pdfium.FPDFAnnot_GetStringValue(annotation, key, address, bytes));
    });
    pdfium.FPDFPage_CloseAnnot(annotation);
    return value ? `[Field ${name}: ${value}]` : note ? `[Note: ${note}]` : "";
  });
  return form.filter(Boolean);
}
