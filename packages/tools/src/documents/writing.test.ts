import { sheetsOf, unzip } from "@roundtrip/testkit/documents";
import { builtPrograms } from "@roundtrip/testkit/programs";
import fc from "fast-check";
import { afterAll, expect, test, vi } from "vitest";
import { openBench } from "../fixture";
import { csvLine, parseCsv } from "../text/csv";
import { openDocuments } from "./documents";

vi.setConfig({ testTimeout: 120_000 });
const documents = openDocuments({ programsFolder: builtPrograms() });
afterAll(documents.close);

const open = (files = {}) => openBench(files, { documents });

test("a workbook gets real numbers and dates, and nothing becomes a formula", async () => {
  const { call, bytesOf } = open();
  const content = [
    "--- Sheet: Totals ---",
    "Id,Sum,Day,Note",
    '00123,"1,250.50",2026-03-05,"=HYPERLINK(""x"")"',
    "12345678901234567890,-3,2026-02-30,+49 30",
    "--- Sheet: Q1/Q2 ---",
    "a",
  ].join("\n");
  expect(await call("write_file", { path: "out.xlsx", content })).toMatchObject({
    summary: 'Created, sheet "Totals" with 3 rows, sheet "Q1 Q2" with 1 row',
  });
  const xlsx = await bytesOf("out.xlsx");
  expect(Object.values(await sheetsOf(xlsx))).toEqual([
    [
      ["Id", "Sum", "Day", "Note"],
      ["00123", 1250.5, new Date("2026-03-05T00:00Z"), '=HYPERLINK("x")'],
      ["12345678901234567890", -3, "2026-02-30", "+49 30"],
    ],
    [["a"]],
  ]);
  expect(Buffer.from(unzip(xlsx)["xl/worksheets/sheet1.xml"]).toString()).not.toContain("<f>");
});

test("each CSV file that a workbook is made from becomes a sheet, whatever its separator", async () => {
  const { call, bytesOf } = open({ "in/North.csv": "a;b\r\n1,5;2\r\n", "South.csv": "c\td\n3\t4" });
  await call("write_file", { path: "out.xlsx", from: ["in/North.csv", "South.csv"] });
  expect(await sheetsOf(await bytesOf("out.xlsx"))).toEqual({
    North: [
      ["a", "b"],
      ["1,5", 2],
    ],
    South: [
      ["c", "d"],
      [3, 4],
    ],
  });
});

test.each(
  [
    ["1048576 rows", "1\n".repeat(1_048_577)],
    ["16384 columns", `${"1,".repeat(16_384)}1`],
    ["32767 characters in a cell", "a".repeat(32_768)],
  ].map(([excess, content]) => ({ excess, content })),
)("a sheet with more than $excess is not written", async ({ excess, content }) => {
  const refusal = await open().call("write_file", { path: "a.xlsx", content });
  expect(refusal).toMatchObject({ isError: true, text: expect.stringContaining(`more than Excel's ${excess}`) });
});

test("every cell reads back as it was written", async () => {
  const cell = fc.oneof(
    fc.string({ unit: "grapheme", minLength: 1 }),
    fc.stringMatching(/^-?[$€]?\d{1,3}(,\d{3}){0,2}(\.\d{1,4})?%?$/),
    fc.constantFrom("2026-01-31", "2026-01-31 08:05", "_x000D_", " a ", "a\nb", "1e5", "TRUE", "<&>"),
  );
  await fc.assert(
    fc.asyncProperty(fc.array(fc.tuple(cell, cell), { minLength: 1, maxLength: 20 }), async (body) => {
      const rows = [["a", "b"], ...body];
      const { call } = open();
      await call("write_file", { path: "a.xlsx", content: `sep=,\n${rows.map(csvLine).join("\n")}` });
      const { text } = await call("read_file", { path: "a.xlsx" });
      expect(parseCsv(text.slice(text.indexOf("\n") + 1), { separator: "," }).rows).toEqual(rows);
    }),
    { seed: 7, numRuns: 25 },
  );
});

test("a Word document keeps the headings, lists and tables of its Markdown, and text stays text", async () => {
  const { call } = open();
  const content = "# Report\n\nSome **bold** & `<w:p>` text.\n\n- one\n- two\n\n| A | B |\n| --- | --- |\n| 1 | 2 |\n";
  await call("write_file", { path: "r.docx", content });
  const { text } = await call("read_file", { path: "r.docx" });
  expect(text).toMatch(
    /^# Report\n\nSome \*\*bold\*\* & .?<w:p>.? text\.\n\n- +one\n- +two\n\n\| .*A.* \| .*B.* \|\n.*\n\| 1 \| 2 \|\n$/,
  );
});

test.each([
  [{ path: "a.pdf", content: "x" }, "Write .docx, .xlsx"],
  [{ path: "a.xlsx", content: 'a,"never closed' }, "a.xlsx"],
  [{ path: "a.xlsx", content: "x".repeat(40_000) }, "32"],
  [{ path: "a.xlsx", from: ["absent.csv"] }, "absent.csv"],
])("what cannot be written is refused, and nothing is saved: %#", async (input, advice) => {
  const { call, workspace } = open();
  expect(await call("write_file", input)).toMatchObject({ isError: true, text: expect.stringContaining(advice) });
  expect(await workspace.list()).toEqual([]);
});

test("a number that could mean two things stays text, and a lone semicolon makes no column", async () => {
  const { call, bytesOf } = open({ "a.csv": "n;sum\nA;1.250\nB;12.5\nC;0.125", "b.csv": "Note\nfoo; bar\nbaz" });
  await call("write_file", { path: "out.xlsx", from: ["a.csv", "b.csv"] });
  const { a, b } = await sheetsOf(await bytesOf("out.xlsx"));
  expect([a.map(([, sum]) => sum), b.flat()]).toEqual([
    ["sum", "1.250", 12.5, 0.125],
    ["Note", "foo; bar", "baz"],
  ]);
});

test("Markdown's entities and line breaks are not written out as such", async () => {
  const { call } = open();
  await call("write_file", { path: "r.docx", content: "R&amp;D<br>`&amp;`" });
  expect((await call("read_file", { path: "r.docx" })).text).toBe("R&D  \n&amp;\n");
});
