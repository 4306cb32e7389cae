import { createHash } from "node:crypto";
import { readFile } from "node:fs/promises";
import { expect } from "@playwright/test";
import { calls, says } from "@roundtrip/testkit";
import { startProduct } from "@roundtrip/testkit/product";
import { Chat, gate, test, textFile } from "./chat-fixtures";

test("from an empty data folder to an answer, its exact requests and Stop", async ({ page, mock }) => {
  const product = await startProduct();
  const chat = new Chat(page);
  try {
    await test.step("set up", async () => {
      await page.goto(String(product.setupLink));
      await expect(page.locator("button[type=submit]")).toBeEnabled();
      await page.getByLabel("Email").fill("first@example.com");
      await page.getByLabel("Password").fill("a long password");
      await page.getByLabel("Password").press("Enter");
      await expect(chat.button("Test key")).toBeEnabled();
      await page.getByLabel("Address").fill(mock.url);
      await page.getByLabel("API key").fill(mock.apiKey);
      await chat.button("Test key").click();
      await page.getByRole("radio", { name: /claude-sonnet-5-6/ }).check();
      await chat.button("Connect").click();
      await chat.button("Set these caps").click();
    });

    await test.step("upload, keeping what was typed", async () => {
      await chat.box.fill("When does the oven come?");
      await chat.choose("files", textFile("délai #1.md", "The oven comes on 19 March. 🙂"));
      await expect(chat.log.getByRole("list", { name: "Your files" })).toContainText("délai #1.md");
      await expect(chat.box).toHaveValue("When does the oven come?");
    });

    await test.step("an answer streams in over three requests", async () => {
      const rest = gate();
      mock.script(
        calls("list_dir", { path: "." }),
        calls("read_file", { path: "délai #1.md" }),
        says("It comes on **19 March**.", { chunkChars: 8, fault: { after: 1, next: rest.opened } }),
      );
      await chat.button("Send").click();
      await expect(chat.log).toContainText("It comes");
      await expect(chat.panel.getByRole("button", { name: /^Request 3/ })).toContainText("Under way");
      rest.open();
      await expect(chat.log.locator("strong")).toHaveText("19 March");
      await expect(chat.log).toContainText(/3 requests · [\d,]+ tokens · \$0\.\d+/);
      await chat.log.getByRole("button", { name: /read_file.*Allow/ }).click();
      await expect(chat.log).toContainText("The oven comes on 19 March. 🙂");
    });

    await test.step("each request opens to the bytes that the provider received", async () => {
      expect(mock.requests).toHaveLength(3);
      for (const [index, { bytes }] of mock.requests.entries()) {
        await chat.panel.getByRole("button", { name: `Request ${index + 1}` }).click();
        await expect(chat.panel.getByRole("button", { expanded: true })).toContainText(`Request ${index + 1}`);
        await chat.panel.getByRole("button", { name: "View exact bytes" }).click();
        await expect(chat.dialog).toContainText(createHash("sha256").update(bytes).digest("hex"));
        await chat.dialog.getByRole("tab", { name: "Raw" }).click();
        await expect.poll(() => chat.dialog.locator("pre").textContent()).toBe(bytes.toString());

        const download = page.waitForEvent("download");
        await chat.dialog.getByRole("link", { name: "Download" }).click();
        expect(await readFile(await (await download).path())).toEqual(bytes);

        await chat.dialog.getByRole("tab", { name: "Reply" }).click();
        await expect(chat.dialog).toContainText("event: message_stop");
        await chat.button("Close").click();
      }
    });

    await test.step("Stop ends the request, keeps its text and lets the thread go on", async () => {
      mock.script(says("Once upon a time", { chunkChars: 9, fault: { after: 1, next: "hang" } }), says("Hello again."));
      await chat.send("Tell me a story");
      await expect(chat.log).toContainText("Once upon");
      await chat.button("Stop").click();
      await (await mock.received(4)).closed;
      await expect(chat.log).toContainText(/Once upon\s*Stopped/);
      await chat.send("hi");
      await expect(chat.log).toContainText("Hello again.");
    });
  } finally {
    await product.stop();
  }
});
