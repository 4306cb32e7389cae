import { afterAll, describe, expect, test } from "vitest";
import { lower, openBench } from "../fixture";
import { limits } from "../limits";
import { engineNames } from "./engine";
import { openShell } from "./open";

// From the sources, as in development. The other tests of the shell use the build.
const shells = await Promise.all(engineNames.map((engine) => openShell({ engine })));
afterAll(() => {
  for (const shell of shells) shell.close();
});

async function expectNothingKept(shell, command, words) {
  const { call, workspace } = openBench({ given: "" }, { shell });
  const output = await call("shell", { command: `echo x > half.txt; ${command}` });
  expect(output).toMatchObject({ isError: true, text: expect.stringContaining(words) });
  expect(await workspace.list()).toMatchObject([{ path: "given" }]);
}

describe.each(engineNames.map((name, index) => [name, shells[index]]))("%s", (name, shell) => {
  const here = test.skipIf(shell.name !== name);

  here("a command that writes too much changes nothing, even if it hides the error", async () => {
    lower(limits, { shellScratchBytes: 2 ** 20 });
    const command = "printf %65536s > /tmp/0; for n in $(seq 16); do cp /tmp/0 /tmp/$n 2>/dev/null; done; true";
    await expectNothingKept(shell, command, "changed nothing. It wrote more than 1 MB");
  });

  here("a command that leaves too many files and folders changes nothing", async () => {
    // just-bash counts them in its own process, which has the real limit.
    if (name === "bubblewrap") lower(limits, { shellEntriesMax: 1_000 });
    const command = `mkdir -p /tmp/{1..${limits.shellEntriesMax / 10}}/2/3/4/5/6/7/8/9/10`;
    await expectNothingKept(shell, command, `It made more than ${limits.shellEntriesMax} files and folders`);
  });
});

// Its commands start in milliseconds, and just-bash's do not.
describe.skipIf(shells[0].name !== "bubblewrap")("bubblewrap", () => {
  const [shell] = shells;

  test.each([
    [{ commandSecondsDefault: 0.1 }, "sleep 50", "It ran for more than 0.1 s"],
    [{ shellProcessesMax: 4 }, "for n in 1 2 3 4; do sleep 50 & done; wait", "It ran more than 4 processes"],
    [{ shellOutputBytesMax: 2 ** 20 }, "head -c 1048577 /dev/zero", "It printed more than 1 MB"],
    [{ fileBytesMax: 2 ** 20 }, "head -c 1048577 /dev/zero > a", '"a" is over the limit of 1 MB for a file'],
    [{ shellSystemFolderBytes: 2 ** 20 }, "head -c 1048577 /dev/zero > /dev/shm/a; true", "which hold 1 MB each"],
    [{ shellSystemFolderBytes: 2 ** 20 }, "head -c 1048577 /dev/zero > /run/a; true", "which hold 1 MB each"],
    [{ filesMax: 2 }, "touch third", "at its limit of 2 files"],
  ])("a command just past %j changes nothing", async (lowered, command, words) => {
    lower(limits, lowered);
    await expectNothingKept(shell, command, words);
  });

  test("a command may write up to the limit, however large its copy is", async () => {
    lower(limits, { shellScratchBytes: 2 ** 20 });
    const { call } = openBench({ given: new Uint8Array(2 ** 21) }, { shell });
    expect((await call("shell", { command: "head -c 1048576 given > a" })).text).toBe("[Wrote a.]");
  });

  test("a fifth command waits until one of four has ended", async () => {
    const endedBeforeEach = [];
    let ended = 0;
    let release;
    const released = new Promise((resolve) => {
      release = resolve;
    });
    async function* files() {
      if (endedBeforeEach.push(ended) === limits.shellsAtOnceMax) release();
      await released;
      yield [];
    }
    async function run() {
      const command = { script: "true", folders: [], filesBytes: 0, timeoutMs: 60_000, memoryBytes: 2 ** 30 };
      await shell.run({ ...command, files: files() }, new AbortController().signal);
      ended += 1;
    }
    await Promise.all(Array.from({ length: limits.shellsAtOnceMax + 1 }, run));
    expect(endedBeforeEach.map(Boolean)).toEqual([false, false, false, false, true]);
  });
});
