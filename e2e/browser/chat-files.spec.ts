import { mkdir, readFile, truncate, writeFile } from "node:fs/promises";
import { expect } from "@playwright/test";
import { calls, says } from "@roundtrip/testkit";
import { gate, test, textFile } from "./chat-fixtures";

test("a file that a run wrote is previewed, downloaded and deleted", async ({ chat, page, mock }) => {
  mock.script(
    calls("write_file", { path: "out/plan.md", content: "# The plan" }),
    says("See [the plan](out/plan.md), not [this](none.md)."),
  );
  await chat.send("Write a plan");
  await chat.button("the plan").click();
  await expect(chat.dialog).toContainText("out/plan.md");
  await chat.button("Close").click();
  await expect(chat.button("this")).toBeHidden();
  await chat.log.getByRole("list", { name: "Files this run changed" }).getByRole("button", { name: "plan.md" }).click();
  await expect(chat.dialog.getByRole("heading", { name: "The plan" })).toBeVisible();
  await page.reload();
  const download = page.waitForEvent("download");
  await chat.dialog.getByRole("link", { name: "Download" }).click();
  expect(await readFile(await (await download).path(), "utf8")).toBe("# The plan");
  await chat.button("Close").click();

  await chat.panel.getByRole("tab", { name: "Files" }).click();
  await chat.button("Delete out/plan.md").click();
  await chat.button("Delete").click();
  await expect(chat.panel).toContainText("No files yet");
});

test("a file is replaced and edited where it is, and keeps its line endings", async ({ chat, page }) => {
  await page.getByRole("button", { name: /^Add up invoices/ }).click();
  await expect(chat.log).toContainText("3 requests");
  await chat.log.getByRole("list", { name: "Your files" }).getByRole("button").first().click();
  const chooser = page.waitForEvent("filechooser");
  await chat.button("Replace").click();
  await (await chooser).setFiles(textFile("other.txt", "Invoice 1041\r\nTotal due: $1.00"));
  await expect(chat.dialog).toContainText("due: $1.00");

  await chat.button("Edit").click();
  await page.getByRole("textbox", { name: "Text" }).fill("Invoice 1041\nTotal due: $2.00");
  await page.keyboard.press("Escape");
  await chat.button("Keep editing").click();
  await chat.button("Save").click();
  await expect(chat.dialog.locator("pre")).toContainText("due: $2.00");
  const download = page.waitForEvent("download");
  await chat.dialog.getByRole("link", { name: "Download" }).click();
  expect(await readFile(await (await download).path(), "utf8")).toBe("Invoice 1041\r\nTotal due: $2.00");
  await chat.button("Close").click();
  await expect(chat.panel.getByRole("tab", { name: "Files" })).toHaveText("Files 3");
  await chat.send("Add up the invoices again.");
  await expect(chat.log).toContainText("$673.75");
});

test("a folder keeps its paths, and an oversized file in it fails alone", async ({ chat, page }, { outputDir }) => {
  const folder = `${outputDir}/reports`;
  await mkdir(`${folder}/march`, { recursive: true });
  await writeFile(`${folder}/march/100% done.txt`, "Done.");
  await writeFile(`${folder}/huge.bin`, "");
  await truncate(`${folder}/huge.bin`, 50 * 1024 * 1024 + 1);

  await chat.box.fill("Look at these");
  await chat.choose("a folder", folder);
  await expect(chat.log).toContainText("reports/march/100% done.txt");
  await expect(page.getByRole("list", { name: "Uploads" })).toContainText(/huge\.bin was not uploaded.*50 MB/);
  await expect(chat.box).toHaveValue("Look at these");
});

test("files are dropped and pasted, and an image is previewed", async ({ chat, page }) => {
  const holding = (name: string, bytes: Buffer) =>
    page.evaluateHandle(
      (file) => {
        const transfer = new DataTransfer();
        transfer.items.add(new File([new Uint8Array(file.bytes)], file.name));
        return transfer;
      },
      { name, bytes: [...bytes] },
    );
  await chat.box.dispatchEvent("drop", { dataTransfer: await holding("dropped.txt", Buffer.from("Hello")) });
  await expect(chat.log).toContainText("dropped.txt");

  const picture = await holding("pasted.png", await chat.button("Send").screenshot());
  await chat.box.evaluate((box, clipboardData) => {
    box.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
  }, picture);
  await chat.log.getByRole("button", { name: "pasted.png" }).click();
  await expect(chat.dialog.getByRole("img", { name: "pasted.png" })).toHaveJSProperty("complete", true);
  await expect(chat.dialog.getByRole("img", { name: "pasted.png" })).not.toHaveJSProperty("naturalWidth", 0);
});

test("a message waits for the files that are still uploading", async ({ chat, page, mock }) => {
  const upload = gate();
  await page.route(/files\/slow\.txt/, (route) => upload.opened.then(() => route.continue()));
  mock.script(says("I see it."));
  await chat.choose("files", textFile("slow.txt", "At last."));
  await expect(page.getByRole("list", { name: "Uploads" })).toContainText("slow.txt");
  await chat.box.fill("Read my file");
  await chat.box.press("Enter");
  await expect(chat.button("Send")).toHaveAttribute("aria-busy", "true");
  upload.open();
  await expect(chat.log).toContainText("I see it.");
  expect(mock.requests[0]?.bytes.toString()).toContain("slow.txt");
});
