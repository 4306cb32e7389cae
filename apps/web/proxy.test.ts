import { build } from "esbuild";
import { expect, test } from "vitest";

test("the proxy, which Next bundles apart, loads no copy of the service as the process starts", async () => {
  const { metafile } = await build({
    entryPoints: [`${import.meta.dirname}/proxy.ts`],
    ...{ bundle: true, splitting: true, format: "esm", packages: "external" },
    ...{ outdir: "unused", write: false, metafile: true },
  });
  const loadedWith = (file) =>
    metafile.inputs[file].imports
      .filter(({ kind }) => kind === "import-statement")
      .flatMap(({ path, external }) => (external ? [path] : loadedWith(path)));
  const entry = Object.keys(metafile.inputs).find((file) => file.endsWith("proxy.ts"));
  expect(loadedWith(entry).sort()).toEqual(["next/server", "node:crypto"]);
});
