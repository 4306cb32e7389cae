import { expect, onTestFinished, test, vi } from "vitest";
import { openBench } from "../fixture";
import { limits } from "../limits";
import { openWeb, served } from "./fixture";

const openSearch = () => openWeb({ searchUrl: "http://find.example" });

test("a page of search results is cut after 30", async () => {
  const { search, site } = await openSearch();
  const results = Array.from({ length: limits.webResultsMax + 1 }, (_, n) => ({ url: `https://a.example/${n + 1}` }));
  site.script({ body: { results } });
  expect(await search({ query: "tea" })).toEqual({
    summary: "30 results",
    text: expect.stringMatching(/\n30\. Untitled\nhttps:\/\/a.example\/30$/),
  });
});

test("a search server's answer may have 2 MB, and no more", async () => {
  const { search, site } = await openSearch();
  const answer = (more) => served('{"results":[]}'.padEnd(limits.webSearchBytesMax + more), "application/json");
  site.script(answer(0), answer(1));
  expect((await search({ query: "tea" })).summary).toBe("No results");
  expect(await search({ query: "tea" })).toMatchObject({
    summary: "Too large",
    text: expect.stringContaining(" 2 MB"),
  });
});

test("a text is kept for reading on for 10 minutes, and then fetched afresh", async () => {
  const { web, site } = await openWeb();
  // In place of the documents program, which would take a second to start.
  const documents = { run: async ({ download }) => ({ kind: "text", text: Buffer.from(download.bytes).toString() }) };
  const { call } = openBench({}, { web, documents });
  const fetch = (offset) => call("web_fetch", { url: "http://news.example/", offset });
  site.script({ body: "Old." }, { body: "New." });

  const start = Math.ceil(performance.now());
  const clock = vi.spyOn(performance, "now").mockReturnValue(start);
  onTestFinished(() => clock.mockRestore());
  async function readOnAfter(ms) {
    clock.mockReturnValue(start + ms);
    // The cache holds on to its last reading of the clock for a millisecond.
    await new Promise((resolve) => setTimeout(resolve, 1));
    return fetch(1);
  }
  await fetch(0);
  expect((await readOnAfter(limits.webCachedMs)).text).toBe("ld.");
  expect(await readOnAfter(limits.webCachedMs + 1)).toMatchObject({
    before: expect.stringContaining("afresh"),
    text: "ew.",
  });
});
