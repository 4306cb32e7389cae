import { expect, test } from "vitest";
import { openWeb, redirect, served } from "./fixture";

const openSearch = (searchUrl = "http://10.0.0.5:8080") => openWeb({ searchUrl });

test("results come with whole addresses, odd ones are left out, and the query is not repeated", async () => {
  const { search, site } = await openSearch();
  const results = [
    {
      url: "https://tea.example/a?b=1&c=(2)",
      title: "Green\ntea",
      content: "Steep it.",
      publishedDate: "2026-03-04T00:00:00",
    },
    { url: "magnet:?xt=1", title: "Not the web" },
    { url: null },
    { url: "https://tea.example", title: null, publishedDate: null },
  ];
  site.script({
    body: { query: "thé & more", results, suggestions: ["thé"], unresponsive_engines: [["brave", "timeout"]] },
  });
  expect(await search({ query: "thé & more", page: 2, within: "month" })).toEqual({
    summary: "2 results",
    text: [
      "1. Green tea (2026-03-04)\nhttps://tea.example/a?b=1&c=(2)\nSteep it.",
      "2. Untitled\nhttps://tea.example/",
      "These engines failed: brave (timeout).",
    ].join("\n\n"),
  });
  expect(site.requests[0].url).toBe("/search?q=th%C3%A9+%26+more&format=json&pageno=2&time_range=month");
});

test.each([
  ["http://find.example/searx", "/searx/search"],
  ["http://find.example/search", "/search"],
  ["http://[fd00::5]:8080", "/search"],
])("the server %s is asked at %s", async (server, path) => {
  const { search, site } = await openSearch(server);
  site.script({ body: { results: [] } });
  expect(await search({ query: "tea" })).toMatchObject({ isEmpty: true, summary: "No results" });
  expect(site.requests[0].url.split("?")[0]).toBe(path);
});

test.each([
  [{ status: 403 }, /add json to search.formats/],
  [{ status: 429 }, /limiter/],
  [{ status: 404 }, /check its address/],
  [redirect("http://elsewhere.example/"), /redirect is not followed/],
  [served("<h1>Welcome</h1>"), /did not answer with SearXNG's JSON/],
  [{ body: { ok: true } }, /did not answer with SearXNG's JSON/],
  [{ body: { results: [], unresponsive_engines: [["google", "CAPTCHA"]] } }, /incomplete.*google \(CAPTCHA\)/],
  ["drop", /search server could not be used.*gave no answer/],
])("the answer %j fails with its cause", async (answer, message) => {
  const { search, site } = await openSearch();
  site.script(answer);
  expect(await search({ query: "tea" })).toMatchObject({ isError: true, text: expect.stringMatching(message) });
  expect(site.requests).toHaveLength(1);
});

test("naming a search server does not open it to web_fetch", async () => {
  const { fetch, dials } = await openSearch();
  expect(await fetch("http://10.0.0.5:8080/config")).toMatchObject({ summary: "Not a public address" });
  expect(dials).toEqual([]);
});
