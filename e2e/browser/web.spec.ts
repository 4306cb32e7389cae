import { expect } from "@playwright/test";
import { calls, says } from "@roundtrip/testkit";
// A product of its own, since it has only one set of web settings.
import { testAlone as test } from "./chat-fixtures";

const handbook = `<title>Handbook</title><h2>Holidays</h2><p>Everyone has 30 days. See the <a href="/forms">forms</a>.</p>`;

test("an admin opens a wiki and a search server to agents, and one reads them", async ({
  chat,
  page,
  site,
  mock,
  shop: wiki,
}) => {
  const url = `${wiki.url}/handbook`;
  const reading = page.getByRole("region", { name: "Reading pages" });
  const searching = page.getByRole("region", { name: "Searching" });
  const hosts = page.getByLabel("Private hosts");
  wiki.respond((request) =>
    request.url.startsWith("/search")
      ? { body: { results: [{ url, title: "Handbook", content: "Holidays, expenses and travel." }] } }
      : { headers: { "content-type": "text/html" }, body: handbook },
  );

  await test.step("a private address is refused until it is listed", async () => {
    await page.goto(`${site.url}/admin/people`);
    await page.getByRole("navigation", { name: "Admin" }).getByRole("link", { name: "Web" }).click();
    await page.getByLabel("Try an address").fill(url);
    await chat.button("Fetch").click();
    await expect(reading).toContainText("leads to a loopback address");
    expect(wiki.requests).toEqual([]);

    await hosts.fill(url);
    await expect(reading).not.toContainText("loopback");
    await chat.button("Save").click();
    await expect(page.getByRole("alert").filter({ hasText: `"${url}" must be a name` })).toBeVisible();
    await hosts.fill(new URL(url).host);
    await page.getByLabel("Try an address").press("Enter");
    await expect(reading).toContainText(`See the [forms](${wiki.url}/forms).`);
  });

  await test.step("a search server with its JSON format off is told from one that works", async () => {
    await page.getByLabel("SearXNG address").fill(wiki.url);
    await page.getByLabel("Try a query").fill("holidays");
    wiki.script({ status: 403 });
    await searching.getByRole("button", { name: "Search" }).click();
    await expect(searching).toContainText("its JSON format is off");
    await page.getByLabel("Try a query").press("Enter");
    await expect(searching).toContainText(/1 result.*Holidays, expenses/s);
  });

  await test.step("the settings are saved, and later edits can be discarded", async () => {
    await chat.button("Save").click();
    await expect(page.getByText("Saved the web settings")).toBeVisible();
    await page.reload();
    await hosts.fill("");
    await chat.button("Discard").click();
    await expect(hosts).toHaveValue(new URL(url).host);
  });

  await test.step("an agent searches, and reads what it finds", async () => {
    const model = `mock-${new URL(mock.url).port}/claude-sonnet-5-6`;
    const rules = [{ name: "test-web", tool: "web_*", effect: "allow" }];
    await site.apply(JSON.stringify({ agents: [{ name: "reader", model, tools: ["web"] }], rules }));
    mock.script(calls("web_search", { query: "holidays" }), calls("web_fetch", { url }), says("You have 30 days."));
    await page.goto(`${site.url}/?agent=reader`);
    await chat.send("How many days off do I have?");
    await expect(chat.log).toContainText("You have 30 days.");
    expect(mock.requests[2].bytes.toString()).toContain("Everyone has 30 days.");
  });
});
