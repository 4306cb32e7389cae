import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import path from "node:path";
import { ensureInstalled } from "./install.js";
import { root, runStage } from "./project.js";

/** @typedef {{ title: string, script: string, inputs: string[], stamp: string }} Target */

/** @type {Target} */
const client = {
  title: "Generating the database client",
  script: "scripts/database/generate.ts",
  inputs: ["prisma/schema.prisma", "package-lock.json"],
  stamp: "packages/service/src/platform/generated/.inputs",
};

/** @type {Target} */
const product = {
  title: "Building Roundtrip",
  script: "scripts/build/main.ts",
  inputs: ["apps", "packages", "prisma", "scripts/build", "package.json", "package-lock.json", "tsconfig.base.json"],
  stamp: "dist/.inputs",
};

const notAnInput =
  /^(\.next|\.turbo|node_modules|generated|testkit|next-env\.d\.ts|.*\.tsbuildinfo|.*\.test\.tsx?|(.*-)?fixture\.ts)$/;

/** Makes the sources ready for the compiler and the tests. */
export async function ensureGenerated() {
  await ensureInstalled();
  await make(client);
}

export async function ensureBuilt() {
  await ensureGenerated();
  await make(product);
}

export function isBuilt() {
  return isMadeFrom(hashOf(product.inputs), product.stamp);
}

/**
 * Runs the target's script unless its output was made from these same inputs.
 * @param {Target} target
 */
async function make({ title, script, inputs, stamp }) {
  const hash = hashOf(inputs);
  if (isMadeFrom(hash, stamp)) return;
  await runStage(title, [process.execPath, "--import", "tsx", script], `${title} failed; the cause is above.`);
  writeFileSync(path.join(root, stamp), hash);
}

/**
 * @param {string} hash
 * @param {string} stamp
 */
function isMadeFrom(hash, stamp) {
  const stampFile = path.join(root, stamp);
  return existsSync(stampFile) && readFileSync(stampFile, "utf8") === hash;
}

/** @param {string[]} inputs */
function hashOf(inputs) {
  const hash = createHash("sha256");
  for (const file of inputs.flatMap(filesIn)) {
    const content = readFileSync(path.join(root, file));
    hash.update(`${file}\0${content.length}\0`).update(content);
  }
  return hash.digest("hex");
}

/**
 * @param {string} entry
 * @returns {string[]}
 */
function filesIn(entry) {
  if (!statSync(path.join(root, entry)).isDirectory()) return [entry];
  const names = readdirSync(path.join(root, entry)).filter((name) => !notAnInput.test(name));
  return names.sort().flatMap((name) => filesIn(path.join(entry, name)));
}
