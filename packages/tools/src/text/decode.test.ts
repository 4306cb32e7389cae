import { createHash } from "node:crypto";
import { gzipSync } from "node:zlib";
import iconv from "iconv-lite";
import { expect, test } from "vitest";
import { decodeText } from "./decode";

const japanese = "品名,数量,備考\nりんご,3,青森県から届いたものです\nみかん,12,来週の火曜日に発送します\n";
const asciiRows = "id,name,amount\n1,plain,10\n".repeat(4_000);

test.each([
  ["utf-8", "Grüße 😀 日本語"],
  ["utf-16le", "name,city\r\nZoë,Köln\r\n"],
  ["utf-16be", "name,city\r\nZoë,Köln\r\n"],
  ["windows-1252", "café"],
  ["windows-1252", "item,price\ntea,£3\n"],
  ["windows-1252", "name;city\nJosé Muñoz;São Paulo\nZoë;Köln\n"],
  ["windows-1252", "The “final” price – with tax – is 12 €, and that’s that.\n"],
  ["windows-1252", "id,name\n1,Hélène\n2,Søren\n"],
  ["windows-1252", `${asciiRows}2,Müller,20\n`],
  [
    "windows-1250",
    "Zażółć gęślą jaźń. Proszę o przesłanie faktury do końca miesiąca, ponieważ nie mamy jej w systemie.\n",
  ],
  ["windows-1251", "Счёт на оплату был отправлен в понедельник, но ответа от клиента пока нет.\n"],
  ["shift_jis", japanese],
  ["shift_jis", "id,name\n1,山田太郎\n2,鈴木花子\n3,佐藤一郎\n"],
  ["shift_jis", asciiRows + japanese],
  ["euc-jp", japanese],
  ["gb18030", "名称,数量,备注\n苹果,3,这是我们上个星期从市场买的\n"],
  ["euc-kr", "이름,수량,비고\n사과,3,지난주에 시장에서 구입한 것입니다\n"],
])("text saved as %s reads back the same (%#)", (encoding, text) => {
  expect(decodeText(iconv.encode(text, encoding)).slice(-200)).toBe(text.slice(-200));
});

test.each(["utf-8", "utf-16le", "utf-16be", "utf-32le", "utf-32be"])("the byte order mark of %s is dropped", (name) => {
  expect(decodeText(iconv.encode(japanese, name, { addBOM: true }))).toBe(japanese);
});

test.each(["", "a\0b", "ab\0c", "a\0b\n".repeat(100), "one\0two\0three\0", "\x1b[31mfailed\x1b[0m\n", "end\x1a"])(
  "UTF-8 with stray control characters is still text (%#)",
  (text) => {
    expect(decodeText(Buffer.from(text))).toBe(text);
  },
);

test("one damaged byte does not garble the rest of a UTF-8 file", () => {
  expect(decodeText(Buffer.concat([Buffer.from(japanese), Buffer.of(0xe3)]))).toBe(`${japanese}\ufffd`);
});

test.each([
  ["noise", createHash("shake256", { outputLength: 4_096 }).digest()],
  ["zeros", new Uint8Array(1_000)],
  ["small numbers", Uint8Array.of(0, 1, 2, 3, 4, 5)],
  ["gzip", gzipSync(japanese)],
  ["a PDF that is all ASCII", Buffer.from("%PDF-1.4\n1 0 obj\n<< /Type /Catalog >>\nendobj\n")],
])("%s is not text", (_, bytes) => {
  expect(decodeText(bytes)).toBeNull();
});
