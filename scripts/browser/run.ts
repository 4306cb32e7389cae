import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { chromium } from "@playwright/test";
import { findChromium } from "./chromium";

const playwright = [process.execPath, createRequire(import.meta.url).resolve("@playwright/test/cli")];

function succeeds([program = "", ...args]: string[]): boolean {
  return spawnSync(program, args, { stdio: "inherit" }).status === 0;
}

/** Root, as in a container, can have the distribution's browser; anyone else gets Playwright's own download. */
function installBrowser(): boolean {
  console.error("Installing Chromium for the browser tests");
  const fromApt = (): boolean =>
    succeeds(["apt-get", "update", "-qq"]) &&
    succeeds(["apt-get", "install", "-qq", "--no-install-recommends", "chromium-headless-shell"]);
  return (process.getuid?.() === 0 && fromApt()) || succeeds([...playwright, "install", "chromium"]);
}

if (findChromium() || existsSync(chromium.executablePath()) || installBrowser()) {
  process.exitCode = succeeds([...playwright, "test"]) ? 0 : 1;
} else {
  console.error("The browser tests need Chromium; install it, or set CHROMIUM_PATH to a Chrome or Chromium binary.");
  process.exitCode = 1;
}
