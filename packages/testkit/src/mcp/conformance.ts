import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, readdir, readFile, rm, writeFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import path from "node:path";
import { startMockConnector } from "../connector/server";

export interface Check {
  id: string;
  status: "SUCCESS" | "FAILURE" | "WARNING" | "INFO" | "SKIPPED";
  errorMessage?: string;
}

export interface Scenario {
  url: string;
  /** The credentials of a client that is registered beforehand. */
  context: { client_id?: string; client_secret?: string };
}

/** The suite imports `globSync` for a command that is not used here, and Node 20 does not have it. */
const loader = `
  const fs = "data:text/javascript,export * from 'node:fs'; export function globSync() {}";
  export const resolve = (name, context, next) =>
    name === "fs" && context.parentURL.includes("conformance/dist") ? { url: fs, shortCircuit: true } : next(name, context);`;

/** The suite starts a program as the client. This one hands over to the test, and waits for it. */
const handOver = `
  const context = JSON.parse(process.env.MCP_CONFORMANCE_CONTEXT ?? "{}");
  fetch(process.argv[2], { method: "POST", body: JSON.stringify({ url: process.argv[3], context }) });`;

/** Runs one client scenario of the protocol's conformance suite against `client`, and returns the suite's checks. */
export async function checkConformance(scenario: string, client: (given: Scenario) => Promise<void>): Promise<Check[]> {
  const [folder, desk] = await Promise.all([
    mkdtemp(path.join(tmpdir(), "roundtrip-conformance-")),
    startMockConnector(),
  ]);
  const inFolder = (name: string): string => path.join(folder, name);
  let work: Promise<void> | undefined;
  desk.respond(async ({ body }) => {
    work = client(JSON.parse(body));
    await work.catch(() => {});
    return {};
  });
  try {
    await Promise.all([writeFile(inFolder("loader.mjs"), loader), writeFile(inFolder("client.cjs"), handOver)]);
    const suite = createRequire(import.meta.url).resolve("@modelcontextprotocol/conformance/dist/index.js");
    const command = ["client", "--scenario", scenario, "--command", `node client.cjs ${desk.url}`, "-o", "results"];
    const options = { cwd: folder, env: { PATH: path.dirname(process.execPath) }, stdio: "ignore" as const };
    await once(spawn(process.execPath, ["--loader", "./loader.mjs", suite, ...command], options), "exit");
    await work;
    const report = (await readdir(folder, { recursive: true })).find((name) => name.endsWith("checks.json"));
    return JSON.parse(await readFile(inFolder(report ?? "checks.json"), "utf8"));
  } finally {
    await Promise.all([desk.close(), rm(folder, { recursive: true })]);
  }
}
