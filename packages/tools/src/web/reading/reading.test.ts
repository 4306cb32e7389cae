import { pdfOf, pngOf, zipOf } from "@roundtrip/testkit/documents";
import iconv from "iconv-lite";
import { expect, test } from "vitest";
import { openWeb, served } from "../fixture";

async function read(body, type, more) {
  const { fetch, site } = await openWeb();
  site.script(served(body, type));
  return fetch("http://news.example/tea/green?x=1", more);
}
const textOf = async (...given) => (await read(...given)).text;

const paragraph = `<p>${"Green tea is steeped briefly, in water well below the boil, or it turns bitter. ".repeat(5)}</p>`;
const article = `<!DOCTYPE html><html><head><title>Green tea</title></head><body>
  <nav><a href="/shop">Shop</a></nav>
  <article>${paragraph.repeat(4)}
    <h2>More</h2><p>See the <a href="../black?a=1&amp;copy=2#milk">page on black tea</a> for the other kind.</p></article>
  <footer>Imprint</footer></body></html>`;

test("an article comes without its menus, and with them on request", async () => {
  const { before, text } = await read(article);
  expect(before).toMatch(/^\[This is the page's article.*\]\n$/);
  expect(text).toMatch(/^# Green tea\n\nGreen tea is steeped/);
  expect(text).toContain("## More\n\nSee the [page on black tea](http://news.example/black?a=1&copy=2#milk) for");
  expect(text).not.toMatch(/Shop|Imprint/);
  expect(await textOf(article, undefined, { whole: true })).toMatch(
    /^# Green tea\n\n\[Shop\]\(http:\/\/news.example\/shop\).*Imprint$/s,
  );
});

test.each([
  ["no outer tags", "<title>Tea</title>Plain &lt;b&gt; <b>bold</b>", "# Tea\n\nPlain <b> **bold**"],
  ["a title that the page repeats", "<title>Tea</title><h1>Tea</h1>", "# Tea"],
  [
    "capitals",
    "<HTML><BODY><A HREF=a.html>A</A><P HIDDEN>No</BODY></HTML>After",
    "[A](http://news.example/tea/a.html)After",
  ],
  ["a base", '<base href="//cdn.example/x/"><a href="y_(z)">Y</a>', "[Y](http://cdn.example/x/y_(z))"],
  [
    "links that lead nowhere",
    '<a href="#top">Top</a> <a href="javascript:go()">Go</a> <a href="http://a:b@c.example">C</a>',
    "Top Go C",
  ],
  ["a card as a link", '<a href="/a"><h3>Head</h3><p>Body</p></a>', "[Head Body](http://news.example/a)"],
  [
    "an icon as a link",
    '<a href="/a" aria-label="Next"><svg><title>Arrow</title></svg></a>',
    "[Next](http://news.example/a)",
  ],
  ["a table", "<table><tr><th>Tea<th>Price<tr><td>Green<td>4</table>", "| Tea | Price |\n| --- | --- |\n| Green | 4 |"],
  ["code", "<pre>if a &lt; b:\n    go()</pre>", "```\nif a < b:\n    go()\n```"],
  ["code with breaks", "<pre>x<br>y</pre>", "```\nx\ny\n```"],
  [
    "code with a block to a line",
    "<pre><code><div>a=1</div><div>b=2</div>\n<div>c</div></code></pre>",
    "```\na=1\nb=2\nc\n```",
  ],
  [
    "a formula",
    "<math><mi>x</mi><mo>=</mo><mfrac><mn>1</mn><msqrt><mn>2</mn></msqrt></mfrac></math>",
    "x = 1/(sqrt(2))",
  ],
  ["a formula with its source", '<math alttext="x^2"><msup><mi>x</mi><mn>2</mn></msup></math>', "$x^2$"],
  ["ticks", '<table><tr><th>Pro<tr><td><svg aria-label="Yes"></svg></table>', "| Pro |\n| --- |\n| Yes |"],
  ["an inline frame", '<iframe src="/map"></iframe>', "[Embedded in the page](http://news.example/map)"],
  ["a link that Markdown would cut", '<a href="/a?x=1|2&y=(">A</a>', "[A](http://news.example/a?x=1%7C2&y=%28)"],
  ["pictures", '<img src="a.png"><img src="b.png" alt="A pot">', "[picture: A pot]"],
  [
    "a refresh",
    '<meta http-equiv="Refresh" content="0; URL=\'/new\'">',
    "[The page goes on here](http://news.example/new)",
  ],
  ["a part that React streams", '<div hidden id="S:1">Late</div>', "Late"],
])("a page with %s", async (_name, html, markdown) => {
  expect(await textOf(html)).toBe(markdown);
});

test("what a person would not see is left out", async () => {
  const tagged = [..."no"].map((letter) => String.fromCodePoint(0xe0000 + letter.charCodeAt(0))).join("");
  const html = `<script>no()</script><style>.no{}</style><!-- no --><noscript>no</noscript><template>no</template>
    <p hidden>no</p><p style="color:red; DISPLAY : none !important">no</p><p aria-hidden="true">no</p>
    <p style="visibility:hidden">no</p><dialog>no</dialog><p style="display:block">Se${tagged}en&#0;</p>`;
  expect(await textOf(html)).toMatch(/^Seen\ufffd?$/);
});

test("a page that only a script fills says so", async () => {
  const output = await read('<title>App</title><div id="root"></div><script src="app.js"></script>');
  expect(output).toMatchObject({ isEmpty: true, text: expect.stringContaining("may need JavaScript") });
});

test.each([
  ["the header", "koi8-r", "text/html; charset=KOI8-R", '<meta charset="utf-8">'],
  ["a meta tag", "windows-1251", "text/html", '<!-- <meta charset="koi8-r"> --><meta charset=windows-1251>'],
  [
    "an older meta tag",
    "shift_jis",
    "text/html",
    '<meta http-equiv="Content-Type" content="text/html; charset=Shift_JIS">',
  ],
  ["an XML declaration", "koi8-r", "application/xhtml+xml", '<?xml version="1.0" encoding="koi8-r"?>'],
  ["a byte order mark", "utf-16le", "text/html; charset=iso-8859-1", "\ufeff"],
  ["the bytes", "utf-8", "text/html", '<meta charset="utf-16">'],
])("the character set comes from %s", async (_name, encoding, type, start) => {
  expect(await textOf(iconv.encode(`${start}<p>Чай</p>`, encoding), type)).toBe("Чай");
});

test("text and JSON come as they are, and HTML is known without a type", async () => {
  expect(await textOf('{"id": 12345678901234567890, "a": "<b>"}', "application/json")).toBe(
    '{"id": 12345678901234567890, "a": "<b>"}',
  );
  expect(await textOf("<html><b>Source</b>\r\n", "text/plain")).toBe("<html><b>Source</b>\n");
  expect(await textOf("<html><b>Page</b>", "")).toBe("**Page**");
});

test("a log loses its colour codes whole", async () => {
  expect(await textOf("\x1b[32mPassed\x1b[0m", "text/plain")).toBe("Passed");
});

test("a page that its reader cannot cope with fails alone", async () => {
  expect(await read("<div>".repeat(20_000).concat("Deep"))).toMatchObject({ isError: true, summary: "Unreadable" });
  expect(await textOf("<p>Next")).toBe("Next");
});

test("a PDF comes by page, whatever type it is sent as", async () => {
  const pdf = await pdfOf([["First."], ["Second."]]);
  expect(await textOf(pdf, "application/octet-stream")).toBe("--- Page 1 ---\nFirst.\n--- Page 2 ---\nSecond.\n");
});

test.each([
  [() => pdfOf([["Shut."]], { password: "word" }), /^The answer is protected by a password.$/],
  [() => "%PDF-1.7 and no more", /^The answer is damaged or incomplete \(.*\).$/],
  [() => pngOf(4, 4), /^The answer is a PNG image. Only web pages/],
  [() => zipOf({ "a.txt": "a" }), /^The answer is a ZIP archive. Only web pages/],
])("what cannot be read is named: %#", async (make, message) => {
  expect(await read(await make(), "application/pdf")).toMatchObject({
    isError: true,
    text: expect.stringMatching(message),
  });
});

test("an article keeps the link to its next page", async () => {
  const text = await textOf(article.replace("<footer>", '<nav><a rel="next" href="?page=2">»</a></nav><footer>'));
  expect(text).toMatch(/\[Next page\]\(http:\/\/news.example\/tea\/green\?page=2\)$/);
});

test("a table of 10,000 rows is read", async () => {
  const rows = Array.from({ length: 10_000 }, (_, n) => `<tr><td>${n}</td><td>Tea</td></tr>`);
  expect(await textOf(`<table>${rows.join("")}</table>`, undefined, { offset: 148_000 })).toMatch(/\| 9999 \| Tea \|$/);
});

test("a page that is nested past all reason says so", async () => {
  expect(await textOf(`${"<div>".repeat(10_000)}Tea`)).toContain("nested too deeply");
});
