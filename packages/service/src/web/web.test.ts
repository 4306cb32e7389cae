import { calls, says, startMockConnector } from "@roundtrip/testkit";
import { expect, onTestFinished, test } from "vitest";
import { openWorld } from "../runs/fixture";
import { stopRun } from "../runs/operations";
import { getWebAccess, saveWebAccess, tryWebFetch, tryWebSearch } from "./operations";

// The service's own network is in use here, so every address is that of the test's own server.
async function openWeb() {
  const [world, site] = [await openWorld(), await startMockConnector()];
  onTestFinished(() => site.close());
  await world.apply(`
    agents: [{ name: helper, model: mock/claude-sonnet-5-6, tools: [web] }]
    rules: [{ name: test-web, tool: web_*, effect: allow }]`);
  const audited = () =>
    world.service.db.auditEntry.findMany({ where: { action: { startsWith: "web." } }, orderBy: { id: "asc" } });
  return { world, site, host: new URL(site.url).host, admin: world.other, audited };
}

const resultsOf = async (world) => (await world.events()).filter(({ type }) => type === "call.ended");
const toolsOf = ({ body }) => body.tools.map(({ name }) => name);

test("on a fresh install, a private address is refused, the run goes on, and there is no search", async () => {
  const { world, site } = await openWeb();
  world.mock.script(calls("web_fetch", { url: site.url }), says("I may not."));
  await world.startWorker();
  const run = await world.settled(await world.send(`Read ${site.url}/`));
  expect(run).toMatchObject({ status: "done", calls: [{ tool: "web_fetch", status: "error" }] });
  expect(await resultsOf(world)).toMatchObject([{ summary: "Not a public address" }]);
  expect(site.requests).toEqual([]);
  expect(toolsOf(world.mock.requests[0])).toEqual(["web_fetch"]);
});

test("an agent searches, reads a result to its end from one download, and all of it is untrusted", async () => {
  const { world, site, host } = await openWeb();
  await world.apply(`web: { privateHosts: ["${host}"], searchUrl: "${site.url}/" }`);
  const url = `${site.url}/tea`;
  site.script({ body: { results: [{ url, title: "Tea" }] } }, { body: `${"a".repeat(50_000)}The end.` });
  world.mock.script(
    calls("web_search", { query: "tea" }),
    calls("web_fetch", { url }),
    calls("web_fetch", { url, offset: 50_000 }),
    says("Done."),
  );
  await world.startWorker();
  expect(await world.settled(await world.send("Look tea up"))).toMatchObject({ status: "done" });
  expect(await resultsOf(world)).toMatchObject(
    [url, "offset 50000 for the rest", "The end."].map((text) => ({
      untrusted: { sources: [{ tool: expect.stringMatching(/^web_/) }] },
      text: expect.stringContaining(text),
    })),
  );
  expect(site.requests).toHaveLength(2);
});

test("Stop ends a fetch that hangs", async () => {
  const { world, site, host } = await openWeb();
  await world.apply(`web: { privateHosts: ["${host}"] }`);
  site.script("hold");
  world.mock.script(calls("web_fetch", { url: site.url }));
  await world.startWorker();
  const runId = await world.send(`Read ${site.url}/`);
  const { closed } = await site.received(1);
  await stopRun.call(world.owner, { runId });
  await closed;
  expect(await world.settled(runId)).toMatchObject({ status: "stopped", calls: [{ status: "stopped" }] });
});

test("the section is replaced whole, left alone by a file without it, and audited when it changes", async () => {
  const { world, admin, audited } = await openWeb();
  const file = "web: { privateHosts: [Wiki.Corp, 10.0.0.0/8, wiki.corp], searchUrl: http://searxng:8080/ }";
  const stored = { privateHosts: ["10.0.0.0/8", "wiki.corp"], searchUrl: "http://searxng:8080" };
  expect(await world.apply(file)).toEqual({ changes: ["update web access"], warnings: [] });
  expect((await world.apply(file)).changes).toEqual([]);
  await world.apply("users: [{ email: new@example.com }]");
  expect(await getWebAccess.call(admin)).toEqual(stored);

  const none = { privateHosts: [], searchUrl: null };
  expect(await saveWebAccess.call(admin, {})).toEqual(none);
  expect(await audited()).toMatchObject([
    { action: "web.updated", actor: "command line", before: none, after: stored },
    { action: "web.updated", actor: "other@example.com", before: stored, after: none },
  ]);
});

test("a bad entry is named with its line, unless it may hold a password", async () => {
  const { world, admin } = await openWeb();
  await expect(world.apply("web:\n  privateHosts:\n    - wiki.corp\n    - https://wiki.corp/")).rejects.toThrow(
    /4.*"https:\/\/wiki.corp\/" must be a name/,
  );
  await expect(saveWebAccess.call(admin, { privateHosts: ["ana:hunter2@wiki"] })).rejects.toThrow(
    /^A private host must/,
  );
  await expect(saveWebAccess.call(admin, { searchUrl: "http://ana:hunter2@find" })).rejects.toThrow(
    /cannot hold a user/,
  );
});

test("a trial uses the draft, returns failures as values, stores nothing and is audited", async () => {
  const { world, site, host, admin, audited } = await openWeb();
  const url = `${site.url}/`;
  site.script({ body: `The key is ${world.mock.apiKey}` }, { status: 403 });
  expect(await tryWebFetch.call(admin, { url })).toMatchObject({ isError: true, summary: "Not a public address" });
  expect(await tryWebFetch.call(admin, { url: "tea" })).toMatchObject({ isError: true, summary: "Not sent" });
  const read = await tryWebFetch.call(admin, { url, privateHosts: [host] });
  expect(read).toMatchObject({ isError: false, isCut: false, text: expect.stringContaining("The key is") });
  expect(read.text).not.toContain(world.mock.apiKey);
  expect((await tryWebSearch.call(admin, { searchUrl: site.url, query: "tea" })).text).toContain("search.formats");

  expect(await getWebAccess.call(admin)).toEqual({ privateHosts: [], searchUrl: null });
  expect(await audited()).toMatchObject([
    { action: "web.tried", subject: "web_fetch", after: { url, privateHosts: [] } },
    { action: "web.tried", subject: "web_fetch", after: { url, privateHosts: [host] } },
    { action: "web.tried", subject: "web_search", after: { query: "tea", searchUrl: site.url } },
  ]);
});
