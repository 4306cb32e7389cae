import { harnessLimits } from "@roundtrip/harness";
import { expect, test } from "vitest";
import { builtInTools, memoryWorkspace } from "../index";
import { limits } from "../limits";
import { openWeb } from "./fixture";

const url = "http://news.example/long.txt";
const { resultCharsMax } = harnessLimits;
const long = Array.from({ length: 12_000 }, (_, index) => `line ${index} 🙂\n`).join("");

async function fetchToolOf() {
  return builtInTools(["web_fetch"], { workspace: memoryWorkspace(), web: (await openWeb()).web })[0];
}

test("it declares a read of untrusted text, and its address is judged as it will be sent", async () => {
  const tool = await fetchToolOf();
  expect(tool).toMatchObject({ effect: "read", external: true, untrusted: true, addressArgument: "url" });
  expect(await tool.prepare({ url: " HTTP://News.example:80/a/../b c?x=1#top" })).toEqual({
    ok: true,
    input: { url: "http://news.example/b%20c?x=1#top" },
  });
});

test.each([
  ["news.example/page", /not a whole address/],
  ["ftp://news.example/", /start with http/],
  ["data:text/plain,hello", /start with http/],
  ["https://ana:hunter2@news.example/", /^url: An address cannot hold a user name or a password.$/],
  [`https://news.example/${"a".repeat(limits.webUrlCharsMax)}`, /at most 8000/],
])("a bad address is turned down before it is judged: %#", async (address, problem) => {
  expect(await (await fetchToolOf()).prepare({ url: address })).toEqual({
    ok: false,
    problem: expect.stringMatching(problem),
  });
});

test("following the advice reads every character once, from one download", async () => {
  const { fetch, site } = await openWeb();
  site.script({ body: long });
  let [read, offset] = ["", 0];
  while (read.length < long.length) {
    const { text, paging } = await fetch(url, { offset });
    expect(paging.totalChars).toBe(long.length - read.length);
    expect(text.isWellFormed()).toBe(true);
    read += text;
    offset = Number(/offset (\d+)/.exec(paging.advice(text.length))[1]);
  }
  expect(read).toBe(long);
  expect(site.requests).toHaveLength(1);
  expect(await fetch(url, { offset })).toMatchObject({ isError: true, summary: "Past the end" });
});

test("a call without an offset gets the page as it is now", async () => {
  const { fetch, site } = await openWeb();
  site.script({ body: "Closed." }, { body: "Open." });
  expect([(await fetch(url)).text, (await fetch(url)).text]).toEqual(["Closed.", "Open."]);
});

test("a kept page serves its thread's later runs, but no other thread, and not once its host is unlisted", async () => {
  const settings = { threadId: "ours", privateHosts: ["10.0.0.7"] };
  async function readOn(own) {
    const { before = "", text } = await (await openWeb({ ...settings, ...own })).fetch("http://10.0.0.7/", {
      offset: 1,
    });
    return before + text;
  }
  const first = await openWeb(settings);
  first.site.script({ body: "Ours." });
  await first.fetch("http://10.0.0.7/");

  expect(await readOn({})).toBe("urs.");
  expect(await readOn({ threadId: "theirs" })).toBe(
    '[The page was fetched afresh, so its text may have moved.]\n"ok":true}',
  );
  expect(await readOn({ privateHosts: [] })).toContain("private address");
});

test("a secret at the edge of an excerpt is masked, not halved", async () => {
  const { fetch, site } = await openWeb();
  const secret = "hunter2-hunter2-hunter2";
  site.script({ body: `${"a".repeat(resultCharsMax - 10)}${secret}${"b".repeat(100)}` });
  const context = { mask: (text) => text.replaceAll(secret, "[secret]") };
  expect((await fetch(url, {}, context)).text).toMatch(/a\[secret\]bb$/);
  expect((await fetch(url, { offset: resultCharsMax }, context)).text).toBe("b".repeat(98));
});

test("a text over the cap says that it ends early", async () => {
  const { fetch, site } = await openWeb();
  site.script({ body: "word ".repeat(limits.webTextCharsMax / 2) });
  const { before, summary } = await fetch(url);
  expect(before).toMatch(/^\[Only the first 2000000 characters/);
  expect(summary).toBe("Part of 2,000,000 characters from news.example");
});

test("a fetch that reached no site is unsent, and so taints nothing; one that a site sent astray is not", async () => {
  const { fetch, site } = await openWeb();
  expect(await fetch("http://10.0.0.7/")).toMatchObject({ isError: true, delivery: "unsent" });
  site.script({ status: 302, headers: { location: "http://10.0.0.7/" } });
  expect(await fetch(url)).toMatchObject({ isError: true, delivery: undefined });
});
