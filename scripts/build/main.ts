import { cp, rename, rm } from "node:fs/promises";
import path from "node:path";
import { fromRoot, migrationsDir } from "../paths";
import { buildBundles } from "./bundles";
import { buildWeb } from "./web";

const dist = fromRoot("dist");
// Built aside, so that a failed or interrupted build leaves the last good one in place.
const draft = fromRoot(".dist-draft");

await rm(draft, { recursive: true, force: true });
await buildBundles(draft);
await buildWeb(path.join(draft, "web"));
await cp(migrationsDir, path.join(draft, "migrations"), { recursive: true });
await rm(dist, { recursive: true, force: true });
await rename(draft, dist);
