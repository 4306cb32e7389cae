// Redraws docs/images/chat-{light,dark}.png from the demo. Run `npm run build` first.
import path from "node:path";
import { chromium, expect, type Page } from "@playwright/test";
import { startProduct } from "@roundtrip/testkit/product";
import { findChromium } from "./browser/chromium";

const imagesDir = path.join(import.meta.dirname, "../docs/images");

async function setUp(page: Page, setupLink: string): Promise<void> {
  await page.goto(setupLink);
  await expect(page.locator("button[type=submit]")).toBeEnabled();
  await page.getByLabel("Email").fill("admin@example.com");
  await page.getByLabel("Password").fill("a long password");
  await page.getByLabel("Password").press("Enter");
  await page.getByRole("link", { name: "Try the demo" }).click();
}

async function runTask(page: Page, title: string): Promise<void> {
  await page.getByRole("link", { name: "New thread", exact: true }).click();
  await page.getByRole("button", { name: title }).click();
  await page.getByRole("button", { name: "Copy answer" }).waitFor();
}

async function photograph(page: Page): Promise<void> {
  await page.getByRole("button", { name: /^Request 3/ }).click();
  await page.getByRole("textbox", { name: "Message" }).click();
  await page.getByRole("navigation", { name: "Threads" }).getByText("Running").waitFor({ state: "hidden" });
  for (const colorScheme of ["light", "dark"] as const) {
    await page.emulateMedia({ colorScheme });
    await page.screenshot({ path: path.join(imagesDir, `chat-${colorScheme}.png`), animations: "disabled" });
  }
}

const browser = await chromium.launch({ executablePath: findChromium() });
const product = await startProduct();
try {
  const page = await browser.newPage({ viewport: { width: 1440, height: 860 }, deviceScaleFactor: 2 });
  await setUp(page, String(product.setupLink));
  await runTask(page, "Find the note");
  await runTask(page, "Add up invoices");
  await photograph(page);
} finally {
  await Promise.all([browser.close(), product.stop()]);
}
