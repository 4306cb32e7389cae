import { existsSync, readFileSync } from "node:fs";
import path from "node:path";
import { root, runStage } from "./project.js";

/** @typedef {Record<string, { version?: string, optional?: boolean }>} Packages */

/** Installs dependencies unless those in place are the ones that the lockfile in `folder` names. */
export async function ensureInstalled(folder = ".") {
  const installed = packagesIn(`${folder}/node_modules/.package-lock.json`);
  if (installed && satisfies(installed, packagesIn(`${folder}/package-lock.json`) ?? {})) return;
  // No dependency needs its install script. The rest undoes what `npm install --global` or NODE_ENV passes down.
  const flags = ["--ignore-scripts", "--include=dev", "--global=false", "--dry-run=false", "--no-audit", "--no-fund"];
  await runStage(
    "Installing dependencies",
    ["npm", ...(installed ? ["install", "--no-save"] : ["ci"]), ...flags, "--prefix", path.join(root, folder)],
    "Installing failed; check that npm can reach its registry, then run this again.",
  );
}

/**
 * @param {Packages} installed
 * @param {Packages} locked
 */
function satisfies(installed, locked) {
  return Object.entries(locked).every(([location, { version, optional }]) => {
    if (!location.includes("node_modules/")) return true;
    const present = installed[location];
    return present ? present.version === version : optional;
  });
}

/**
 * @param {string} lockfile
 * @returns {Packages | null}
 */
function packagesIn(lockfile) {
  const file = path.join(root, lockfile);
  return existsSync(file) ? JSON.parse(readFileSync(file, "utf8")).packages : null;
}
