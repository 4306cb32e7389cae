import { defineConfig } from "@playwright/test";
import { findChromium } from "./scripts/browser/chromium";

export default defineConfig({
  testDir: "e2e/browser",
  testMatch: "*.spec.ts",
  // Each spec starts a whole product.
  workers: 2,
  forbidOnly: Boolean(process.env.CI),
  reporter: "list",
  timeout: 180_000,
  expect: { timeout: 30_000 },
  use: {
    actionTimeout: 30_000,
    trace: "retain-on-failure",
    launchOptions: { executablePath: findChromium(), args: ["--disable-gpu", "--disable-quic"] },
  },
});
