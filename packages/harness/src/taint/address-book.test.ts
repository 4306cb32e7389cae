import { expect, test } from "vitest";
import { AddressBook } from "./address-book";

const person = (text) => ({ by: "person", text });
const model = (input) => ({ by: "model", text: JSON.stringify(input) });
const page = (text, input = {}, isCut = false) => ({ by: "page", text, input: JSON.stringify(input), isCut });

function isSupplied(address, ...entries) {
  const book = new AddressBook();
  for (const entry of entries) book.note(entry);
  return book.isSupplied(address);
}

test.each([
  ["See https://a.test/x?y=1.", "https://a.test/x?y=1"],
  ["(at HTTPS://A.test:443/b/../x)", "https://a.test/x"],
  ["[https://a.test](https://b.test/A_(b))", "https://b.test/A_(b)"],
  ['[x](https://a.test/A_\\(b\\) "title")', "https://a.test/A_(b)"],
  ['{"link":"https:\\/\\/a.test\\/?x=1\\u0026y=2"}', "https://a.test/?x=1&y=2"],
  ["<https://bücher.test/ä>", "https://xn--bcher-kva.test/%C3%A4"],
  ["https://a.test/Yahoo!", "https://a.test/Yahoo!"],
])("%s supplies %s", (text, address) => {
  expect([isSupplied(address, person(text)), isSupplied(address, page(text))]).toEqual([true, true]);
});

test.each([
  "https://a.test/doc",
  "https://a.test/",
  "https://a.test/docs/secret",
  "https://a.test/docs?d=secret",
  "https://a.test/docs#secret",
  "https://a.test/DOCS",
  "https://secret@a.test/docs",
  "https://secret.a.test/docs",
  "https://a.test:8443/docs",
  "http://a.test/docs",
  "a.test/docs",
])("https://a.test/docs does not supply %s", (address) => {
  expect(isSupplied(address, person("Read https://a.test/docs"), page("https://a.test/docs"))).toBe(false);
});

test("a person may leave out the scheme, but a mailbox is no address", () => {
  const message = person("Compare a.test/pricing, and write to ann.lee@b.test");
  expect(isSupplied("https://a.test/pricing", message)).toBe(true);
  expect(isSupplied("https://ann.lee@b.test", message)).toBe(false);
});

test.each([
  "https://b.test/secret",
  "b.test/secret",
  "site:b.test/secret now",
  "https://a.test/go?to=https%3A%2F%2Fb.test%2Fsecret",
])("no page can supply what the model wrote first, as in %s, but a person can", (query) => {
  const entries = [model({ query }), page("Results for https://b.test/secret")];
  expect(isSupplied("https://b.test/secret", ...entries)).toBe(false);
  expect(isSupplied("https://b.test/secret", ...entries, person("Yes, open https://b.test/secret"))).toBe(true);
});

test("what was supplied stays so when the model repeats it", () => {
  expect(isSupplied("https://a.test/", page("https://a.test/"), model({ url: "https://a.test/" }))).toBe(true);
});

test.each(["/?d=secret", "/secret"])("a redirect does not supply the model's %s at another host", (own) => {
  const input = { url: `https://a.test${own}` };
  const redirected = [model(input), page(`https://b.test${own}\n[More](https://b.test/more)`, input)];
  expect(isSupplied(`https://b.test${own}`, ...redirected)).toBe(false);
  expect(isSupplied("https://b.test/more", ...redirected)).toBe(true);
});

test("a query that someone else wrote takes nothing from its page's links", () => {
  const input = { url: "https://a.test/item?id=1" };
  const entries = [person(input.url), model(input), page("https://a.test/item?id=12", input)];
  expect(isSupplied("https://a.test/item?id=12", ...entries)).toBe(true);
});

test("neither a cut nor its length makes the start of an address one", () => {
  const cut = page("https://a.test/whole https://a.test/hal", {}, true);
  expect([isSupplied("https://a.test/whole", cut), isSupplied("https://a.test/hal", cut)]).toEqual([true, false]);
  const long = `https://a.test/${"x".repeat(3_000)}`;
  const starts = Array.from({ length: 30 }, (_, n) => long.slice(0, 2_035 + n));
  expect(starts.filter((start) => isSupplied(start, page(long)))).toEqual([]);
});

test("a text is read once, however often the book is asked", () => {
  const book = new AddressBook();
  let readings = 0;
  book.note({
    by: "person",
    get text() {
      readings += 1;
      return "https://a.test/";
    },
  });
  expect(readings).toBe(0);
  expect(["https://a.test", "https://b.test", "https://a.test"].map((it) => book.isSupplied(it))).toEqual([
    true,
    false,
    true,
  ]);
  expect(readings).toBe(1);
});

test("an address with a fragment supplies the page that it is in", () => {
  expect(isSupplied("https://a.test/guide", person("https://a.test/guide#install"))).toBe(true);
});

test.each([
  ["/find?q=cats", "/find?q=cats&page=2"],
  ["/docs", "/en/docs/"],
])("the page at the model's own %s supplies %s at the same origin", (own, link) => {
  const input = { url: `https://a.test${own}` };
  expect(isSupplied(`https://a.test${link}`, model(input), page(`https://a.test${link}`, input))).toBe(true);
});
