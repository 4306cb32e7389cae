// From an empty data folder to an answer and its inspection, on a local model. It prints what it saw, as JSON.
import { readFile } from "node:fs/promises";
import { chromium } from "@playwright/test";
import { calls, says, startMockOpenAi } from "@roundtrip/testkit";
import { startProduct } from "@roundtrip/testkit/product";
import { findChromium } from "../../scripts/browser/chromium";

const [product, model] = await Promise.all([startProduct(), startMockOpenAi({ server: "ollama" })]);
const browser = await chromium.launch({ executablePath: findChromium() });
try {
  const page = await browser.newPage();
  page.setDefaultTimeout(90_000);
  const foreignOrFailed = [];
  page.on("request", (request) => request.url().startsWith(product.url) || foreignOrFailed.push(request.url()));
  page.on("response", (response) => response.status() >= 400 && foreignOrFailed.push(response.url()));
  const press = (name) => page.getByRole("button", { name, exact: true }).click();

  await page.goto(product.setupLink);
  await page.locator("button[type=submit]:enabled").waitFor();
  await page.getByLabel("Email").fill("admin@example.com");
  await page.getByLabel("Password").fill("a long enough password");
  await page.keyboard.press("Enter");
  await page.locator("button:enabled", { hasText: "Test key" }).waitFor();
  await page.getByLabel("Service").selectOption("Ollama");
  await page.getByLabel("Address").fill(new URL(model.url).origin);
  await press("Find models");
  await press("Connect");
  await page.getByRole("link", { name: "Go on without caps" }).click();

  model.script(calls("read_file", { path: "stock.txt" }), says("Seven crates, as stock.txt says."));
  const file = { name: "stock.txt", mimeType: "text/plain", buffer: Buffer.from("Seven crates in the cellar") };
  await page.getByRole("heading", { name: "New thread" }).waitFor();
  const chooser = page.waitForEvent("filechooser");
  await press("Add files");
  await page.getByRole("menuitem", { name: "Choose files" }).click();
  await (await chooser).setFiles(file);
  const log = page.getByRole("log", { name: "Conversation" });
  await log.getByText("stock.txt").waitFor();
  await page.getByRole("textbox", { name: "Message" }).fill("How many crates?");
  await press("Send");
  const inspect = await log.locator('a[href^="/runs/"]').last().getAttribute("href");
  const conversation = await log.innerText();

  await page.goto(`${product.url}${inspect.split("?")[0]}?request=2&tab=readable`);
  await page.getByText("Seven crates in the cellar").first().waitFor();
  const inspector = await page.locator("main").innerText();
  await page.goto(`${product.url}/docs/api`);
  const reference = (await page.getByRole("region", { name: "Threads" }).innerText()).slice(0, 2_000);

  const interfaces = (await readFile("/proc/net/dev", "utf8")).match(/\w+(?=:)/g);
  console.log(
    JSON.stringify({
      interfaces,
      modelRequests: model.requests.length,
      foreignOrFailed,
      conversation,
      inspector,
      reference,
    }),
  );
} finally {
  await browser.close();
  await Promise.all([product.stop(), model.close()]);
}
