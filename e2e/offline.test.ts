import { execFile, spawnSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { expect, test } from "vitest";

// As nobody, since Postgres refuses root and a namespace has only one user.
const namespace = "--unshare-user --uid 65534 --gid 65534 --unshare-net --die-with-parent --dev-bind / /".split(" ");
const hasNamespaces = spawnSync("bwrap", [...namespace, "true"]).status === 0;

// macOS has none, and nor do some containers.
test.runIf(hasNamespaces)(
  "a whole run, browser included, works in a network namespace that has only loopback",
  async () => {
    const journey = fileURLToPath(new URL("offline/journey.ts", import.meta.url));
    const env = { PATH: process.env.PATH, CHROMIUM_PATH: process.env.CHROMIUM_PATH };
    const { stdout } = await promisify(execFile)("bwrap", [...namespace, process.execPath, "--import=tsx", journey], {
      env,
    });
    expect(JSON.parse(stdout)).toEqual({
      interfaces: ["lo"],
      modelRequests: 2,
      foreignOrFailed: [],
      conversation: expect.stringMatching(/read_file.*Seven crates, as stock.txt says\./s),
      inspector: expect.stringContaining("Seven crates in the cellar"),
      reference: expect.stringContaining("/threads/{threadId}/messages"),
    });
  },
  300_000,
);
