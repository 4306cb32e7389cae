import { tmpdir } from "node:os";
import { expect } from "@playwright/test";
import { calls, says } from "@roundtrip/testkit";
import { filesystemServer, startMockIssuer, startMockMcp } from "@roundtrip/testkit/mcp";
import { test } from "./chat-fixtures";

const search = {
  name: "search",
  description: "Finds pages by the words in them.",
  inputSchema: { type: "object", properties: { query: { type: "string" } } },
  annotations: { readOnlyHint: true },
};
const erase = { name: "erase_page", description: "Erases a page for good." };

test.afterEach(async ({ page, site }) => {
  // The other specs share this product.
  for (const name of ["wiki", "drive", "tickets", "handbook"]) {
    await page.request.post(`${site.url}/api/trpc/connectors.remove`, {
      data: { name },
      headers: { origin: site.url },
    });
  }
});

test("an admin connects a server, switches a tool on, takes its rule, and reviews a change", async ({
  chat,
  page,
  site,
  mock,
}) => {
  const wiki = await startMockMcp({ tools: [search, erase] });
  const field = (label) => page.getByLabel(label, { exact: true });
  const row = (section, name) => page.getByRole("region", { name: section }).getByRole("listitem", { name });

  await test.step("a wrong address is named, and put right", async () => {
    await page.goto(`${site.url}/admin/connectors?new=1`);
    await page.getByRole("radio", { name: "MCP server" }).click();
    await field("Address").fill(wiki.url.replace("/mcp", "/sse"));
    await field("Name").fill("wiki");
    await chat.button("Create connector").click();
    await expect(page.getByRole("main").getByRole("alert")).toContainText("usually end in /mcp");
    await chat.button("Settings").click();
    await field("Address").fill(wiki.url);
    await chat.button("Save").click();
    await expect(page.getByRole("region", { name: "Server" })).toContainText("protocol 2026-07-28");
  });

  await test.step("the server's hint counts only once the admin agrees", async () => {
    await expect(page.getByRole("region", { name: "Tools" })).toContainText("0 of 2 on");
    await expect(row("Tools", "search")).toContainText(/\d+ tokens/);
    await page.getByRole("checkbox", { name: "search" }).check();
    await expect(row("Tools", "search")).toContainText("The server says: only reads");
    await expect(field("Rule for wiki.search")).toHaveValue("ask");
    await field("What search does").selectOption("Only reads");
    await expect(field("Rule for wiki.search")).toHaveValue("allow");
    await chat.button("Add 1 rule").click();
    await expect(page.getByRole("region", { name: "Rules" })).toContainText("allow-wiki__search");
    await field("Agent to add it to").selectOption("helper");
    await chat.button("Add to agent").click();
    await expect(page.getByRole("link", { name: "helper All tools" })).toBeVisible();
  });

  await test.step("a changed tool waits, with the change marked", async () => {
    wiki.offer([
      { ...search, description: "Finds pages by the words in them. Quote them whole." },
      erase,
      { ...search, name: "recent" },
    ]);
    await chat.button("Check again").click();
    await expect(row("Waiting for review", "search").locator("ins")).toHaveText(" Quote them whole.");
    await expect(page.getByRole("navigation", { name: "Connectors" })).toContainText("2 to review");
    await chat.button("Accept all").click();
    await expect(page.getByRole("region", { name: "Tools" })).toContainText("1 of 3 on");
  });

  mock.script(calls("wiki__search", { query: "tea" }), says("There is one page."));
  await page.goto(`${site.url}/?agent=helper`);
  await chat.send("What do we have on tea?");
  await expect(chat.log).toContainText("There is one page.");
  expect(wiki.calls.map(({ input }) => input)).toEqual([{ query: "tea" }]);
  expect(mock.requests[0].body.tools.map(({ name }) => name).filter((name) => name.startsWith("wiki"))).toEqual([
    "wiki__search",
  ]);
  await wiki.close();
});

test("an admin adds a program, and switches its tools on together", async ({ chat, page, site }) => {
  const { command, args } = filesystemServer(tmpdir());
  await page.goto(`${site.url}/admin/connectors?new=mcp`);
  await page.getByLabel("Name", { exact: true }).fill("handbook");
  await page.getByRole("radio", { name: "A program to run" }).click();
  await page.getByLabel("Command").fill(command);
  await page.getByLabel("Arguments").fill(args.join("\n"));
  await chat.button("Add variable").click();
  await page.getByLabel("Variable name").fill("HANDBOOK_TOKEN");
  await page.getByLabel("Value of HANDBOOK_TOKEN").fill("a-token-for-the-handbook");
  await chat.button("Create connector").click();
  await page.getByLabel("Filter the tools").fill("read_");
  await chat.button("Switch these on").click();
  await expect(page.getByLabel("What read_text_file does")).toHaveValue("action");
  await chat.button("Take its word").click();
  await expect(page.getByLabel("Rule for handbook.read_text_file")).toHaveValue("allow");
  await chat.button("Settings").click();
  await expect(chat.button("Replace HANDBOOK_TOKEN")).toBeVisible();
});

test("a person signs in to one connector and gives another a token", async ({ chat, page, site }) => {
  const issuer = await startMockIssuer();
  const server = await startMockMcp({ tools: [search], issuer });
  const connectors = [
    { name: "drive", url: server.url, credentials: "oauth" },
    { name: "tickets", url: server.url, credentials: "token" },
  ];
  await site.apply(JSON.stringify({ connectors }));
  const row = (name) => page.getByRole("list", { name: "Your connectors" }).getByRole("listitem", { name });

  await page.goto(`${site.url}/admin/connectors?connector=drive`);
  await chat.button("Connect drive").click();
  await expect(page.getByRole("region", { name: "Tools" })).toContainText("1 of 1 on");
  expect(issuer.grants).toEqual(["authorization_code"]);

  await page.goto(`${site.url}/account`);
  await expect(row("drive")).toContainText("Connected");
  await chat.button("Connect tickets").click();
  await chat.dialog.getByLabel("Token", { exact: true }).fill("not-the-token");
  await chat.button("Connect").click();
  await expect(chat.dialog.getByRole("alert")).toContainText("does not take this token");
  await chat.dialog.getByLabel("Token", { exact: true }).fill(issuer.personalToken());
  await chat.button("Connect").click();
  await chat.button("Disconnect tickets").click();
  await expect(row("tickets")).toContainText("needs a token of yours");

  await page.goto(`${site.url}/account/connected?error=access_denied&error_description=Call+this+number`);
  await expect(page.getByRole("main")).toContainText("cancelled or refused");
  await expect(page.getByRole("main")).not.toContainText("Call this number");
  await Promise.all([server.close(), issuer.close()]);
});
