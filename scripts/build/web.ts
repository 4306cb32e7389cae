import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { cp } from "node:fs/promises";
import { createRequire } from "node:module";
import path from "node:path";
import { fromRoot } from "../paths";

const app = fromRoot("apps/web");

/** Next traces its image optimiser, which we do not use; its binaries would tie the package to one platform. */
const platformBinaries = /\/node_modules\/(sharp|@img)$/;

/** Builds the web app into a folder that holds all it needs. */
export async function buildWeb(outdir: string): Promise<void> {
  const next = createRequire(`${app}/`).resolve("next/dist/bin/next");
  const env = { ...process.env, NODE_ENV: "production", NEXT_TELEMETRY_DISABLED: "1" };
  execFileSync(process.execPath, [next, "build"], { cwd: app, env, stdio: "inherit" });

  // Links do not survive `npm pack`, so they become copies.
  const filter = (source: string): boolean => !platformBinaries.test(source);
  await cp(path.join(app, ".next/standalone"), outdir, { recursive: true, dereference: true, filter });
  for (const assets of [".next/static", "public"]) {
    const source = path.join(app, assets);
    if (existsSync(source)) await cp(source, path.join(outdir, "apps/web", assets), { recursive: true });
  }
}
