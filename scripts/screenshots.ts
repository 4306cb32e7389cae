// Redraws docs/images/{chat-light,chat-dark,approval-light,permissions-light,inspector-light}.png from the demo. Run `npm run build` first.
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

async function photographRefund(page: Page, url: string): Promise<void> {
  await page.emulateMedia({ colorScheme: "light" });
  await page.getByRole("link", { name: "New thread", exact: true }).click();
  await page.getByRole("button", { name: /^Refund a duplicate charge/ }).click();
  await page.getByRole("button", { name: "Approve as finance" }).waitFor();
  await page.screenshot({ path: path.join(imagesDir, "approval-light.png"), animations: "disabled" });

  await page.goto(`${url}/admin/permissions?rule=demo-large-refunds`, { waitUntil: "networkidle" });
  await page.screenshot({ path: path.join(imagesDir, "permissions-light.png"), animations: "disabled" });
}

async function photographInspector(page: Page, url: string): Promise<void> {
  await page.goto(url);
  await page.getByRole("button", { name: /^Slow and fast/ }).click();
  await expect(page.getByRole("link", { name: "Inspect" })).toHaveCount(2, { timeout: 60_000 });
  await page.getByRole("link", { name: "Inspect" }).first().click();
  await page.getByRole("option", { name: /^Request 2/ }).click();
  await page.getByRole("link", { name: "Compare with" }).waitFor();
  await page.waitForLoadState("networkidle");
  await page.screenshot({ path: path.join(imagesDir, "inspector-light.png"), animations: "disabled" });
}

const browser = await chromium.launch({ executablePath: findChromium() });
const product = await startProduct();
try {
  const page = await browser.newPage({ viewport: { width: 1440, height: 860 }, deviceScaleFactor: 2 });
  await setUp(page, String(product.setupLink));
  await runTask(page, "Find the note");
  await runTask(page, "Add up invoices");
  await photograph(page);
  await photographRefund(page, product.url);
  await photographInspector(page, product.url);
} finally {
  await Promise.all([browser.close(), product.stop()]);
}
