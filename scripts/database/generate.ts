import { spawnSync } from "node:child_process";
import { createRequire } from "node:module";
import { schemaFile } from "../paths";

const prisma = createRequire(import.meta.url).resolve("prisma/build/index.js");

// Generating never runs the native schema engine, but Prisma downloads it unless this names some executable.
const env = { ...process.env, PRISMA_SCHEMA_ENGINE_BINARY: process.execPath, CHECKPOINT_DISABLE: "1" };

const { status } = spawnSync(process.execPath, [prisma, "generate", "--no-hints", "--schema", schemaFile], {
  env,
  stdio: "inherit",
});
process.exitCode = status ?? 1;
