import { readFile } from "node:fs/promises";
import { build } from "esbuild";
import { fromRoot } from "../paths";

/** Bundled CommonJS code still calls `require` for Node's own modules. */
const provideRequire = `import { createRequire as bundleRequire } from "node:module"; const require = bundleRequire(import.meta.url);`;

/** Bundles the command and the worker, workspace packages included, so that they run without the checkout. */
export async function buildBundles(outdir: string): Promise<void> {
  // The root's `dependencies` are for packages that load their own files, which a bundle would leave behind.
  const { dependencies = {} } = JSON.parse(await readFile(fromRoot("package.json"), "utf8"));
  await build({
    entryPoints: {
      cli: fromRoot("apps/cli/src/main.ts"),
      "web-preload": fromRoot("apps/cli/src/web-preload.ts"),
      worker: fromRoot("apps/worker/src/main.ts"),
      "programs/documents": fromRoot("packages/tools/src/programs/documents.ts"),
      "programs/just-bash": fromRoot("packages/tools/src/programs/just-bash.ts"),
    },
    outdir,
    bundle: true,
    splitting: true,
    chunkNames: "chunks/[name]-[hash]",
    platform: "node",
    target: "node20.19",
    format: "esm",
    banner: { js: provideRequire },
    external: Object.keys(dependencies),
    logLevel: "warning",
  });
}
