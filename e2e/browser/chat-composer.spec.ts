import { writeFile } from "node:fs/promises";
import { expect } from "@playwright/test";
import { says } from "@roundtrip/testkit";
import { gate, test } from "./chat-fixtures";

test("Enter does not send while an input method is composing, nor with Shift, nor when empty", async ({
  chat,
  mock,
}) => {
  mock.script(says("Received."));
  await chat.box.fill("  ");
  await chat.box.press("Enter");
  await expect(chat.button("Send")).toBeDisabled();
  await chat.box.fill("にほん");
  await chat.box.dispatchEvent("keydown", { key: "Enter", isComposing: true });
  await chat.box.dispatchEvent("keydown", { key: "Enter", keyCode: 229 });
  await chat.box.press("Shift+Enter");
  await chat.box.pressSequentially("ご");
  await chat.box.press("Enter");

  await expect(chat.log).toContainText("Received.");
  await expect(chat.log.getByRole("article", { name: "Your message" })).toHaveText(["にほん\nご"]);
  await expect(chat.box).toHaveValue("");
  await expect(chat.box).toBeFocused();
});

test("a message or file over its limit makes no thread, and the text outlasts the error and a reload", async ({
  chat,
  page,
  mock,
}) => {
  const text = "long ".repeat(40_001);
  const creations: string[] = [];
  page.on("request", (request) => request.url().includes("threads.create") && creations.push(request.url()));
  await chat.box.fill(text);
  await chat.box.press("Enter");
  await expect(page.getByRole("main").getByRole("alert")).toContainText(/200,?000/);
  await expect(chat.box).toHaveValue(text);
  await page.reload();
  await expect(chat.box).toHaveValue(text);

  const huge = test.info().outputPath("huge.bin");
  await writeFile(huge, Buffer.alloc(50 * 1024 * 1024 + 1));
  await chat.choose("files", huge);
  await expect(page.getByRole("list", { name: "Uploads" })).toContainText(/huge\.bin was not uploaded.*50 MB/);
  await expect(chat.button("Upload again")).toBeHidden();
  await expect(chat.box).toHaveValue(text);
  expect(creations).toEqual([]);
  expect(mock.requests).toEqual([]);
});

test("a message whose acknowledgement was lost is not sent twice, even after a reload", async ({
  chat,
  page,
  mock,
}) => {
  mock.script(says("First."), says("Second."), says("Third."));
  await chat.send("One");
  await expect(chat.log).toContainText("1 request");
  await page.route(/threads\.send/, (route) => route.fetch().then(() => route.abort()), { times: 1 });
  await chat.send("Two");
  await expect(page.getByText("Roundtrip did not answer.")).toBeVisible();
  await expect(chat.box).toHaveValue("Two");

  await page.reload();
  await expect(chat.box).toHaveValue("Two");
  await chat.box.press("Enter");
  await expect(chat.box).toHaveValue("");
  await expect(chat.log).toContainText("Second.");
  await chat.send("Three");
  await expect(chat.log.getByRole("article", { name: "Your message" })).toHaveText([/One/, /Two/, /Three/]);
  await expect(chat.log).toContainText("Third.");
});

test("a message sent during a run joins its next request", async ({ chat, mock }) => {
  const rest = gate();
  mock.script(says("Working on it.", { chunkChars: 7, fault: { after: 1, next: rest.opened } }), says("In euros."));
  await chat.send("Add it up");
  await expect(chat.log).toContainText("Working");
  await chat.send("Use euros");
  rest.open();
  await expect(chat.log).toContainText("In euros.");
  await expect(chat.log).toContainText("2 requests");
  expect(mock.requests[1]?.bytes.toString()).toContain("Use euros");
});

test("Esc stops the run, unless it closes a menu or a dialog", async ({ chat, page, mock }) => {
  mock.script(says("Thinking aloud", { chunkChars: 8, fault: { after: 1, next: "hang" } }));
  const stops: string[] = [];
  page.on("request", (request) => request.url().includes("runs.stop") && stops.push(request.url()));
  await chat.send("Go");
  await expect(chat.log).toContainText("Thinking");

  await chat.button("Thread actions").click();
  await expect(page.getByRole("menu")).toBeVisible();
  await page.keyboard.press("Escape");
  await expect(page.getByRole("menu")).toBeHidden();
  await chat.button("Thread actions").click();
  await page.getByRole("menuitem", { name: "Rename" }).click();
  await page.getByLabel("Title").press("Escape");
  await expect(chat.dialog).toBeHidden();
  expect(stops).toEqual([]);

  await chat.box.press("Escape");
  await expect(chat.log).toContainText("Stopped");
  expect(stops).toHaveLength(1);
});
