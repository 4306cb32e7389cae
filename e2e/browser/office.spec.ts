import { readFile } from "node:fs/promises";
import { expect } from "@playwright/test";
import { calls, says } from "@roundtrip/testkit";
import { pdfOf, pngOf, sheetsOf, unzip, xlsxOf, zipOf } from "@roundtrip/testkit/documents";
import { test, textFile } from "./chat-fixtures";

const file = (name, content) => ({ name, mimeType: "application/octet-stream", buffer: Buffer.from(content) });
const isDrawn = (image) => expect.poll(() => image.evaluate((element) => element.naturalWidth)).toBeGreaterThan(0);

async function downloaded(page, link) {
  const download = page.waitForEvent("download");
  await link.click();
  return readFile(await (await download).path());
}

async function giveShell(site, mock, rules = []) {
  const model = `mock-${new URL(mock.url).port}/claude-sonnet-5-6`;
  await site.apply(JSON.stringify({ agents: [{ name: "helper", model, tools: ["files", "shell"] }], rules }));
}

test("documents are previewed, and a page's or a drawing's script never runs", async ({ chat, page }) => {
  const script = "<script>document.title = 'ran'</script>";
  await chat.choose("files", [
    file("a.pdf", await pdfOf([["One"], ["Two"]])),
    file("b.xlsx", await xlsxOf({ First: [["Name"], ["=1+1"]], Second: [["Sum"], [12.5]] })),
    file("c.png", await pngOf(40, 30)),
    file("d.html", `<h1>Welcome</h1>${script}<img src=x onerror="document.title = 'ran'">`),
    file("e.svg", `<svg xmlns="http://www.w3.org/2000/svg">${script}</svg>`),
    file("f.pdf", await pdfOf([["Secret"]], { password: "p" })),
    file("g.zip", zipOf({ "x/é.txt": "inside" })),
  ]);
  await chat.panel.getByRole("tab", { name: "Files" }).click();
  const rows = chat.panel.getByRole("list", { name: "Files" });
  async function look(name, check) {
    await rows.getByTitle(name, { exact: true }).click();
    await check(chat.dialog);
    await chat.button("Close").click();
  }

  await look("a.pdf", (dialog) => isDrawn(dialog.getByRole("img", { name: "Page 2" })));
  await look("b.xlsx", async (dialog) => {
    await expect(dialog.getByRole("cell", { name: "=1+1" })).toBeVisible();
    await chat.button("Second").click();
    await expect(dialog.getByRole("cell", { name: "12.5" })).toBeVisible();
  });
  await look("c.png", (dialog) => isDrawn(dialog.getByRole("img", { name: "c.png" })));
  await look("d.html", (dialog) => expect(dialog.getByRole("heading", { name: "Welcome" })).toBeVisible());
  await look("e.svg", (dialog) => expect(dialog).toContainText(script));
  await look("f.pdf", (dialog) => expect(dialog).toContainText("It is protected by a password"));
  for (const name of ["d.html", "e.svg"]) {
    const address = await rows.getByRole("link", { name: `Download ${name}` }).getAttribute("href");
    const download = page.waitForEvent("download");
    await page.evaluate((to) => location.assign(to), address);
    expect((await download).suggestedFilename()).toBe(name);
  }
  expect(await page.title()).not.toBe("ran");

  await rows.getByTitle("g.zip", { exact: true }).click();
  await chat.button("Unpack").click();
  await expect(rows).toContainText("g/x/é.txt");
  const all = unzip(await downloaded(page, chat.panel.getByRole("link", { name: "Download all" })));
  expect([Object.keys(all).length, Buffer.from(all["g/x/é.txt"]).toString()]).toEqual([8, "inside"]);
});

test("a delivered workbook is downloaded from under the answer, and the run's changes are undone", async ({
  chat,
  page,
  mock,
}) => {
  mock.script(
    calls("read_file", { path: "photo.png" }),
    calls("write_file", { path: "sums.xlsx", content: "Month,Sum\nMarch,12.50" }),
    calls("edit_file", { path: "notes.txt", old_text: "open", new_text: "closed" }),
    says("All done."),
  );
  await chat.choose("files", [textFile("notes.txt", "March is open\n"), file("photo.png", await pngOf(40, 30))]);
  await chat.send("Close March");
  await expect(chat.log).toContainText("All done.");
  expect(await sheetsOf(await downloaded(page, chat.log.getByRole("link", { name: "Download sums.xlsx" })))).toEqual({
    Sheet1: [
      ["Month", "Sum"],
      ["March", 12.5],
    ],
  });
  await chat.log.getByRole("button", { name: /read_file/ }).click();
  await isDrawn(chat.log.getByRole("img", { name: /what the model was shown/ }));

  await chat.button("Review changes").click();
  await expect(chat.dialog.locator("del")).toHaveText(["March is open"]);
  await expect(chat.dialog.locator("ins")).toContainText(["March,12.50", "March is closed"]);
  await chat.button("Undo").click();
  await expect(chat.dialog).toContainText("These changes have been undone.");
  await chat.button("Close").click();
  await expect(chat.log).toContainText("You undid a run's changes to 2 files.");
  await expect(chat.panel.getByRole("tab", { name: "Files" })).toHaveText("Files 2");
});

test("a folder is made, filled and mounted; a command changes it once approved; its history brings the old back", async ({
  chat,
  page,
  mock,
  site,
}) => {
  const when = { path: { under: "folders" } };
  await giveShell(site, mock, [{ name: "shared-files", tool: "files:write", when, effect: "ask" }]);
  const mounted = "folders/admin@example.com/Büro";
  mock.script(
    says("Hello."),
    calls("shell", { command: `sed -i s/draft/final/ "${mounted}/plan.txt"` }),
    says("Changed."),
  );
  await chat.send("Hello there");
  await expect(chat.log).toContainText("Hello.");
  const thread = page.url();

  await page.getByRole("link", { name: "Folders", exact: true }).click();
  await chat.button("New folder").click();
  await page.getByLabel("Name").fill("Büro");
  await chat.button("Create").click();
  const chooser = page.waitForEvent("filechooser");
  await chat.button("Upload").click();
  await page.getByRole("menuitem", { name: "Choose files" }).click();
  await (await chooser).setFiles(textFile("plan.txt", "The draft plan\n"));
  await expect(page.getByRole("list", { name: "Files" })).toContainText("plan.txt");

  await page.goto(`${thread}?panel=files`);
  await chat.button("Mount a folder").click();
  await page.getByRole("menuitem", { name: "Büro" }).click();
  await chat.button("admin@example.com/Büro: read-only").click();
  await page.getByRole("menuitem", { name: "Make writable" }).click();
  await expect(chat.button(`Delete ${mounted}/plan.txt`)).toBeVisible();
  await chat.send("Finish the plan");
  await expect(chat.log.locator("ins")).toHaveText("The final plan");
  await expect(chat.button("Edit")).toBeHidden();
  await chat.button("Approve").click();
  await expect(chat.log).toContainText("Changed.");

  await page.getByRole("link", { name: "Folders", exact: true }).click();
  await page.getByRole("tab", { name: "History" }).click();
  await chat.button("View version 2 of plan.txt").click();
  await expect(chat.dialog).toContainText("The final plan");
  await chat.button("Close").click();
  await chat.button("Restore version 1 of plan.txt").click();
  await chat.button("View version 3 of plan.txt").click();
  await expect(chat.dialog).toContainText("The draft plan");
  await chat.button("Close").click();
  await chat.button("Delete the folder").click();
  await chat.button("Delete").click();
  await expect(page.getByText("No folders yet")).toBeVisible();
});

test("an edit over someone else's newer version is refused, and the text is not lost", async ({ chat, page }) => {
  await chat.choose("files", textFile("a.txt", "first"));
  await chat.log.getByRole("button", { name: "a.txt" }).click();
  await chat.button("Edit").click();
  const editor = page.getByRole("textbox", { name: "Text" });
  await editor.fill("mine");
  await page.evaluate(() => fetch(`/api/v1${location.pathname}/files/a.txt`, { method: "PUT", body: "theirs" }));
  await chat.button("Save").click();
  await expect(page.getByText(/"a.txt" has been changed meanwhile/)).toBeVisible();
  await expect(editor).toHaveValue("mine");
});

test("the health page names the shell's engine", async ({ chat, page, site }) => {
  await expect(chat.box).toBeVisible();
  await page.goto(`${site.url}/admin/health`);
  await expect(page.getByRole("main")).toContainText(/1 worker.*Shell(bubblewrap|just-bash)/);
});
