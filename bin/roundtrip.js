#!/usr/bin/env node
import { existsSync } from "node:fs";
import { fail, requirePrerequisites } from "./prerequisites.js";

requirePrerequisites();
const cli = new URL("../dist/cli.js", import.meta.url);
if (!existsSync(cli)) fail("Roundtrip is not built; run `npm run build` in its folder.");
import(cli.href);
