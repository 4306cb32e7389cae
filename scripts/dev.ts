import { createRequire } from "node:module";
import { runCli } from "../apps/cli/src/program";
import { fromRoot, migrationsDir } from "./paths";

const { resolve } = createRequire(fromRoot("apps/web/"));

// A data folder of its own, so that trying a migration never touches what `npm start` keeps.
const env = { ...process.env, ROUNDTRIP_DATA_DIR: process.env.ROUNDTRIP_DATA_DIR || fromRoot(".data") };
const host = process.env.ROUNDTRIP_HOST || "127.0.0.1";

process.exit(
  await runCli(["start", ...process.argv.slice(2)], env, {
    migrationsDir,
    programsDir: fromRoot("packages/tools/src/programs"),
    web: [resolve("next/dist/bin/next"), "dev", fromRoot("apps/web"), "--hostname", host],
    worker: [resolve("tsx/cli"), "watch", "--clear-screen=false", fromRoot("apps/worker/src/main.ts")],
    mode: "development",
  }),
);
