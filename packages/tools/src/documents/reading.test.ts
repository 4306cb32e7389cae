import { PDFDocument } from "@cantoo/pdf-lib";
import { pdfOf, pngOf, unzip, xlsxOf, zipOf } from "@roundtrip/testkit/documents";
import { builtPrograms } from "@roundtrip/testkit/programs";
import * as word from "docx";
import iconv from "iconv-lite";
import Deck from "pptxgenjs";
import sharp from "sharp";
import { afterAll, describe, expect, test, vi } from "vitest";
import { openBench } from "../fixture";
import { openDocuments } from "./documents";

vi.setConfig({ testTimeout: 120_000 });
const documents = openDocuments({ programsFolder: builtPrograms() });
afterAll(documents.close);

const open = (files) => openBench(files, { documents });
const read = (path, content, input, context) =>
  open({ [path]: content }).call("read_file", { path, ...input }, context);

describe("formats", () => {
  test("a PDF comes by page, and can be entered at one", async () => {
    const pdf = await pdfOf([["Größe: 12 €", "second line"], ["Appendix"]]);
    expect(await read("a.pdf", pdf)).toMatchObject({
      text: "--- Page 1 ---\nGröße: 12 €\nsecond line\n--- Page 2 ---\nAppendix\n",
      summary: "2 pages",
    });
    expect((await read("a.pdf", pdf, { page: 2 })).text).toBe("[It has 2 pages.]\n--- Page 2 ---\nAppendix\n");
    expect(await read("a.pdf", pdf, { page: 3 })).toMatchObject({
      isError: true,
      text: expect.stringContaining("has 2 pages"),
    });
  });

  test("every sheet of a workbook comes with its dates and numbers as Excel shows them", async () => {
    const number = (value, format) => ({ type: Number, value, format });
    const xlsx = await xlsxOf({
      März: [
        ["Day", "Sum", "Share", "Code", "Plain", "Note"],
        [
          { type: Date, value: new Date("2026-03-05T00:00Z"), format: "dd.mm.yyyy" },
          number(1234.5, "#,##0.00"),
          number(0.075, "0.0%"),
          number(42, "00000"),
          0.1 + 0.2,
          'says "hi",\nthen goes',
        ],
      ],
      Gaps: [["a", null, "c"], [], [null, true]],
    });
    expect((await read("b.xlsx", xlsx)).text).toBe(
      '--- Sheet: März ---\nDay,Sum,Share,Code,Plain,Note\n05.03.2026,"1,234.50",7.5%,00042,0.3,"says ""hi"",\nthen goes"\n' +
        "--- Sheet: Gaps ---\na,,c\n\n,TRUE,\n",
    );
    expect((await read("b.xlsx", xlsx, { sheet: "gaps" })).text).toContain("]\n--- Sheet: Gaps ---");
  });

  test("a Word document comes as Markdown, with its tables", async () => {
    const paragraph = (text) => new word.Paragraph(text);
    const row = (...cells) =>
      new word.TableRow({ children: cells.map((text) => new word.TableCell({ children: [paragraph(text)] })) });
    const children = [
      new word.Paragraph({ text: "Terms", heading: word.HeadingLevel.HEADING_1 }),
      paragraph("Pay INV_7 in 30 days."),
      new word.Table({ rows: [row("Item", "Price"), row("Tea", "4")] }),
    ];
    const docx = await word.Packer.toBuffer(new word.Document({ sections: [{ children }] }));
    expect((await read("c.docx", docx)).text).toBe(
      "# Terms\n\nPay INV_7 in 30 days.\n\n| Item | Price |\n| --- | --- |\n| Tea | 4 |\n",
    );
  });

  test("a PDF's table keeps its columns, however it was drawn, and columns of prose are not interleaved", async () => {
    async function drawn(columns) {
      const pdf = await PDFDocument.create();
      const page = pdf.addPage();
      for (const [x, cells] of columns.entries()) {
        for (const [y, text] of cells.entries())
          page.drawText(text, { x: 40 + (520 / columns.length) * x, y: 700 - 14 * y, size: 10 });
      }
      return (await read("a.pdf", await pdf.save())).text.split("\n").slice(1, -1);
    }
    const [head, debit, credit] = await drawn([
      ["Date", "1 Jan", "2 Jan"],
      ["Debit", "100.00", ""],
      ["Credit", "", "100.00"],
    ]);
    expect([head, debit, credit].map((line) => line.split(/ {2,}/))).toEqual([
      ["Date", "Debit", "Credit"],
      ["1 Jan", "100.00"],
      ["2 Jan", "100.00"],
    ]);
    expect([debit.indexOf("100.00"), credit.indexOf("100.00")]).toEqual([
      head.indexOf("Debit"),
      head.indexOf("Credit"),
    ]);

    const prose = ["left", "right"].map((side) => [1, 2, 3].map((n) => `This is line ${n} of the long ${side} column`));
    expect(await drawn(prose)).toEqual(prose.flat());
  });

  test("a Word document keeps its clause numbers, merged cells, powers and deletions", async () => {
    const paragraph = (text, level) =>
      new word.Paragraph({ text, numbering: level === undefined ? undefined : { reference: "n", level } });
    const cell = (text, rowSpan) => new word.TableCell({ rowSpan, children: [paragraph(text)] });
    const levels = [
      { level: 0, format: "upperRoman", text: "%1.", start: 3 },
      { level: 1, format: "lowerLetter", text: "%1(%2)" },
    ];
    const runs = [{ text: "10" }, { text: "2", superScript: true }, { text: " not " }, { text: "99", strike: true }];
    const children = [
      ...[
        paragraph("Payment", 0),
        paragraph("Body"),
        paragraph("Same", 1),
        paragraph("Same", 1),
        paragraph("Notice", 0),
        paragraph("Same", 1),
      ],
      new word.Paragraph({ children: runs.map((run) => new word.TextRun(run)) }),
      new word.Table({
        rows: [[cell("A", 2), cell("B")], [cell("b2")]].map((cells) => new word.TableRow({ children: cells })),
      }),
    ];
    const docx = await word.Packer.toBuffer(
      new word.Document({ numbering: { config: [{ reference: "n", levels }] }, sections: [{ children }] }),
    );
    expect((await read("c.docx", docx)).text.split(/\n+/)).toEqual([
      ...["III. Payment", "Body", "III(a) Same", "III(b) Same", "IV. Notice", "IV(a) Same", "10^2^ not ~~99~~"],
      ...["| A | B |", "| --- | --- |", "| | b2 |", ""],
    ]);
  });

  test("a deck comes by slide, with its notes", async () => {
    const deck = new Deck();
    deck.addSlide().addText("Plan", { x: 1, y: 1 }).addNotes("Speak slowly");
    deck.addSlide().addTable([[{ text: "Q1" }, { text: "7" }]]);
    const { text } = await read("d.pptx", await deck.write({ outputType: "nodebuffer" }));
    expect(text).toMatch(/^--- Slide 1 ---\nPlan\n.*Speak slowly\n--- Slide 2 ---\n.*Q1.*7/s);
  });

  test("a web page comes as its text, or as its source if asked", async () => {
    const html = iconv.encode(
      '<meta charset="windows-1252"><script>steal()</script><h1>Café</h1><p>Open <b>daily</b>',
      "cp1252",
    );
    expect((await read("e.html", html)).text).toBe("# Café\n\nOpen **daily**\n");
    expect((await read("e.html", html, { source: true })).text).toContain("<script>steal()</script><h1>Café");
  });

  test("an archive comes file by file, and one bad file does not cost the others", async () => {
    const zip = zipOf({
      "a/one.pdf": await pdfOf([["First"]]),
      "a/bad.pdf": "%PDF-1.4 oops",
      "né.txt": "Last",
      "__MACOSX/._x": "",
    });
    const { text } = await read("f.zip", zip);
    expect(text).toMatch(
      /^--- File: a\/one.pdf ---\n--- Page 1 ---\nFirst\n--- File: a\/bad.pdf ---\n\[This file is damaged.*\n--- File: né.txt ---\nLast\n$/,
    );
  });

  test.each([
    [
      "Shift-JIS after 5 KB of ASCII",
      "shift_jis",
      `${"id,name\r\n1,plain ascii\r\n".repeat(250)}2,山田太郎さんの請求書\r\n3,東京都の株式会社\r\n`,
      false,
    ],
    ["UTF-16 with a byte order mark", "utf16le", "id\tname\r\n1\tŽofie 山田\r\n", true],
    ["big-endian UTF-16", "utf16be", "id,name\r1,Žofie\r", true],
    ["Windows-1252", "cp1252", "id;name\r\n1;Müller – 5 € für „Größe“ café\r\n", false],
  ])("a CSV file in %s is read correctly", async (_, encoding, text, addBOM) => {
    expect((await read("g.csv", iconv.encode(text, encoding, { addBOM }))).text).toBe(text.replace(/\r\n?/g, "\n"));
  });
});

describe("pictures", () => {
  test("a large picture is made small enough for a model", async () => {
    const { images } = await read("photo.png", await pngOf(5_000, 2_500));
    const { width, height } = await sharp(images[0].content).metadata();
    expect(width).toBeLessThanOrEqual(2_000);
    expect(width / height).toBe(2);
  });

  test("scanned pages come as pictures, a few at a time, among the pages of text", async () => {
    const scan = await pngOf(60, 85, "red");
    const pdf = await pdfOf([["Cover letter"], ...Array(6).fill(scan)]);
    const first = await read("scan.pdf", pdf);
    expect(first.text).toMatch(/its pages 2, 3, 4, 5, 6\.\]\n--- Page 1 ---\nCover letter/);
    expect([first.images.length, first.text.includes("Page 7")]).toEqual([5, false]);
    expect((await sharp(first.images[0].content).stats()).dominant).toMatchObject({ r: 248, g: 8, b: 8 });
    expect((await read("scan.pdf", pdf, { page: 7 })).images).toHaveLength(1);
  });

  test("a model that cannot see is told so, and gets no picture", async () => {
    const blind = (path, content) => read(path, content, {}, { vision: false });
    const outputs = [await blind("a.png", await pngOf(9, 9)), await blind("a.pdf", await pdfOf([await pngOf(9, 9)]))];
    for (const { text, images } of outputs)
      expect([text, images]).toEqual([expect.stringContaining("cannot be shown pictures"), undefined]);
  });
});

describe("bad input", () => {
  const compound = (name) =>
    Buffer.concat([Buffer.from("d0cf11e0a1b11ae1", "hex"), Buffer.alloc(600), Buffer.from(name, "utf16le")]);
  /** Changes a field of an archive's only entry, in its central directory. */
  function tampered(zip, offset, change) {
    const bytes = Buffer.from(zip);
    change(bytes, bytes.lastIndexOf("PK\x01\x02") + offset);
    return bytes;
  }
  const claiming = (zip, size) => tampered(zip, 24, (bytes, at) => bytes.writeUInt32LE(size, at));
  const half = Buffer.alloc(25 * 2 ** 20 + 1, "word ");
  const cut = (bytes) => bytes.subarray(0, bytes.length / 2);

  test.each([
    ["locked.pdf", () => pdfOf([["x"]], { password: "open sesame" }), "is protected by a password"],
    ["locked.xlsx", () => compound("EncryptedPackage"), "is protected by a password"],
    [
      "locked.zip",
      () => tampered(zipOf({ a: "a" }), 8, (bytes, at) => bytes.writeUInt16LE(1, at)),
      "is protected by a password",
    ],
    ["old.xls", () => compound("Workbook"), "Office 2003 or earlier"],
    ["half.pdf", async () => cut(await pdfOf([["x"]])), "is damaged or incomplete"],
    ["half.xlsx", async () => cut(await xlsxOf({ a: [["a"]] })), "is damaged or incomplete"],
    ["half.png", async () => cut(await pngOf(300, 300)), "is damaged or incomplete"],
    ["noise.docx", () => Buffer.from([0, 1, 2, 3, 0, 255, 0, 7, 9]), "is named like a Word document, but is not one"],
    [
      "torn.xlsx",
      async () => zipOf({ ...unzip(await xlsxOf({ a: [["a"]] })), "xl/worksheets/sheet1.xml": "<worksheet><row" }),
      "is damaged",
    ],
    ["up.zip", () => zipOf({ "../../etc/cron": "x" }), "outside"],
    ["root.zip", () => zipOf({ "/etc/cron": "x" }), "outside"],
    ["bomb.zip", () => claiming(zipOf({ a: "a".repeat(99) }), 2 ** 31), "the limit is 250 MB"],
    ["long.pdf", () => pdfOf(Array(10_001).fill([])), "has 10001 pages, and the limit is 10000"],
    ["vast.png", () => pngOf(10_001, 10_000), "the limit is 100 million"],
    ["stout.zip", () => claiming(zipOf({ a: "a".repeat(99) }), 50 * 2 ** 20 + 1), "over the limit of 50 MB for a file"],
    ["wordy.zip", () => zipOf({ "a.txt": half, "b.txt": half }), "more than 50 million characters"],
    [
      "bomb.xlsx",
      async () => claiming(Buffer.from(await xlsxOf({ a: [["a"]] })), 2 ** 30 + 1),
      "the limit is 1,024 MB",
    ],
    ["liar.zip", () => claiming(zipOf({ a: new Uint8Array(2 ** 22) }), 10), "is damaged"],
  ])("%s gets a message that names the cause", async (path, make, cause) => {
    const { isError, text } = await read(path, await make());
    expect({ isError, text }).toEqual({ isError: true, text: expect.stringContaining(cause) });
    expect(text).toContain(path);
  });

  test("a mislabelled file is read as what it is, and that is said", async () => {
    expect((await read("report.docx", await pdfOf([["Really a PDF"]]))).text).toMatch(
      /^\[.*PDF.*\]\n--- Page 1 ---\nReally a PDF/,
    );
    expect((await read("export.xlsx", "a,b\n1,2\n")).text).toMatch(/^\[.*text.*\]\na,b\n1,2/);
  });

  test("a name is found however its accents are composed", async () => {
    const { call } = open({ ["Résumé 山田 (1).pdf".normalize("NFD")]: await pdfOf([["Hello"]]) });
    for (const form of ["NFC", "NFD"]) {
      expect((await call("read_file", { path: "Résumé 山田 (1).pdf".normalize(form) })).text).toContain("Hello");
    }
  });

  test.each([
    [{ timeoutMs: 1 }, "takes more than 0.001 s"],
    [{ memoryBytesMax: 2 ** 26 }, "takes more than 64 MB of memory"],
  ])("a reader that goes past %j is ended", async (caps, cause) => {
    const capped = openDocuments({ ...caps, programsFolder: builtPrograms() });
    const { call } = openBench({ "a.pdf": await pdfOf([["x"]]) }, { documents: capped });
    expect(await call("read_file", { path: "a.pdf" })).toMatchObject({
      isError: true,
      text: expect.stringContaining(cause),
    });
  });

  test("Stop ends a reading", async () => {
    const { call } = open({ "a.pdf": await pdfOf([["stopped"]]) });
    const stop = new AbortController();
    const reading = call("read_file", { path: "a.pdf" }, { signal: stop.signal });
    setImmediate(() => stop.abort());
    await expect(reading).rejects.toThrow(/abort/i);
  });
});

test("a document is parsed once for each content, whatever its name and whoever reads it", async () => {
  const stored = new Map();
  const put = vi.fn(async (sha256, packed) => void stored.set(sha256, packed));
  const counting = openDocuments({ store: { get: async (sha256) => stored.get(sha256), put } });
  const pdf = await pdfOf([["Once"]]);
  for (const path of ["a.pdf", "b.pdf"]) {
    expect((await openBench({ [path]: pdf }, { documents: counting }).call("read_file", { path })).text).toContain(
      "Once",
    );
  }
  counting.close();
  expect(put).toHaveBeenCalledTimes(1);
});

test("a search looks inside documents, names the page or sheet, and puts the best file first", async () => {
  const { call } = open({
    "a.txt": `${"Nothing of interest here.\n".repeat(200)}A late fee may apply.`,
    "terms.pdf": await pdfOf([["Intro"], ["Late fee: 2%", "The late fee is due at once."]]),
    "fees.xlsx": await xlsxOf({ Rates: [["Kind"], ["late fee"]] }),
  });
  const { text } = await call("search_files", { query: "late fee" });
  expect(text).toMatch(/terms\.pdf.*page 2.*Late fee: 2%/is);
  expect(text).toMatch(/fees\.xlsx.*Rates/s);
  expect(text.indexOf("terms.pdf")).toBeLessThan(text.indexOf("a.txt"));
});
