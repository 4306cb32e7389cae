import { harnessLimits } from "@roundtrip/harness";
import { unzip, xlsxOf, zipOf } from "@roundtrip/testkit/documents";
import sharp from "sharp";
import { expect, test } from "vitest";
import { lower } from "../fixture";
import { limits } from "../limits";
import { doJob } from "./jobs";
import { readDocument } from "./read";

// These do the documents program's work in this process, where a limit can be lowered.

test.each([
  [{ filesMax: 2 }, "holds more than 2 files"],
  [{ archiveBytesMax: 2 ** 20 }, "unpacks to 2 MB, and the limit is 1 MB"],
])("an archive is unpacked up to %j, and no further", async (lowered, problem) => {
  lower(limits, lowered);
  const full = { a: new Uint8Array(2 ** 20 - 1), b: "b" };
  const unpack = (files) => doJob({ kind: "unpack", bytes: zipOf(files) });
  expect((await unpack(full)).members).toHaveLength(2);
  expect((await unpack({ ...full, c: "c" })).problem).toContain(problem);
});

test.each([
  ["row", '<row r="1048577"><c><v>1</v></c></row>'],
  ["column", '<row><c r="XFE1"><v>1</v></c></row>'],
])("a workbook with a cell just past the last %s is not read", async (_, row) => {
  const sheet = `<worksheet><sheetData>${row}</sheetData></worksheet>`;
  const xlsx = zipOf({ ...unzip(await xlsxOf({ a: [["a"]] })), "xl/worksheets/sheet1.xml": sheet });
  await expect(readDocument(xlsx, "zip")).rejects.toThrow("a cell lies outside its sheet");
});

test("a picture one byte over the size that is sent loses quality, and at last is scaled down", async () => {
  const noise = { type: "gaussian", mean: 128, sigma: 60 };
  const bytes = await sharp({ create: { width: 1_568, height: 16, channels: 3, noise } })
    .png()
    .toBuffer();
  const widths = [];
  while (widths.length < 6) {
    const { content } = await doJob({ kind: "picture", bytes, page: 1 });
    expect(content.length).toBeLessThanOrEqual(harnessLimits.imageBytesMax);
    widths.push((await sharp(content).metadata()).width);
    lower(harnessLimits, { imageBytesMax: content.length - 1 });
  }
  expect(widths).toEqual([1_568, 1_568, 1_568, 1_568, 1_568, 784]);
});
