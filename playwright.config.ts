import { defineConfig } from "@playwright/test";
import { findChromium } from "./scripts/browser/chromium";

export default defineConfig({
  testDir: "e2e/browser",
  testMatch: "*.spec.ts",
  // Each has a whole product, and a test waits for it or for the browser much of the time.
  workers: 3,
  forbidOnly: Boolean(process.env.CI),
  reporter: "list",
  timeout: 180_000,
  expect: { timeout: 30_000 },
  use: {
    actionTimeout: 30_000,
    // Without a GPU, every frame of a spinner is drawn by the processor.
    contextOptions: { reducedMotion: "reduce" },
    // Recording a trace slows a test by a third; `--trace on` makes one when it is needed.
    screenshot: "only-on-failure",
    // A page lives for seconds, in which optimising its scripts does not pay.
    launchOptions: {
      executablePath: findChromium(),
      args: ["--disable-gpu", "--disable-quic", "--js-flags=--no-opt --no-maglev"],
    },
  },
});
