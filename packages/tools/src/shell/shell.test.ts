import { once } from "node:events";
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pdfOf, xlsxOf } from "@roundtrip/testkit/documents";
import { builtPrograms } from "@roundtrip/testkit/programs";
import iconv from "iconv-lite";
import { afterAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { openDocuments } from "../documents/documents";
import { openBench } from "../fixture";
import { engineNames } from "./engine";
import { openShell } from "./open";

vi.setConfig({ testTimeout: 180_000 });
// Set before any engine starts, so that one which passed its environment on would have it.
vi.stubEnv("ROUNDTRIP_TEST_CANARY", "canary-in-the-environment");
const documents = openDocuments({ programsFolder: builtPrograms() });
const shells = await Promise.all(engineNames.map((engine) => openShell({ engine, programsFolder: builtPrograms() })));
afterAll(() => {
  vi.unstubAllEnvs();
  for (const opened of [documents, ...shells]) opened.close();
});

test("where bubblewrap is not in use, the engine is just-bash, and the reason is known", () => {
  const [wanted, chosen] = shells;
  expect(wanted.name).toBe(wanted.fallbackReason ? "just-bash" : "bubblewrap");
  expect(chosen).toMatchObject({ name: "just-bash", fallbackReason: null });
});

// just-bash's Python has a smaller heap of its own, and meets that first.
const hogs = {
  bubblewrap: `python3 -c 'import time\nheld = [b"x" * 2**26 for _ in range(22)]\ntime.sleep(60)'`,
  "just-bash":
    'a=山; for i in $(seq 24); do a="$a$a"; done; i=0; while :; do i=$((i + 1)); declare "v$i=$i$a"; eval "[[ \\$v$i == x* ]]"; done',
};

describe.each(engineNames.map((name, index) => [name, shells[index]]))("%s", (name, shell) => {
  // Many containers forbid the namespaces that bubblewrap needs.
  const here = test.skipIf(shell.name !== name);
  function open(files = {}) {
    const bench = openBench(files, { documents, shell });
    const paths = async () => (await bench.workspace.list()).map(({ path }) => path).sort();
    return { ...bench, paths, run: (command, input, context) => bench.call("shell", { command, ...input }, context) };
  }

  here("a command does not run on over 500 MB of files, and over 200 MB of changes are not kept", async () => {
    const { run, paths, workspace } = open({ "part.txt": Buffer.alloc(8 * 2 ** 20, "x") });
    expect((await run("for n in $(seq 26); do cp part.txt $n.txt; done")).text).toContain("changed more than 200 MB");
    expect(await paths()).toEqual(["part.txt"]);

    workspace.apply([{ path: "vast.bin", sha256: "never read", bytes: 492 * 2 ** 20 + 1 }]);
    expect((await run("true")).text).toContain("come to more than 500 MB");
  });

  here("a command's writes, moves and deletions come back as changes, with its output", async () => {
    const { run, paths, bytesOf } = open({
      "a b/é 山.txt": "one\n",
      "old.txt": "x",
      "same.txt": "s",
      "raw.bin": Buffer.from([0, 255, 200]),
    });
    const output = await run(
      'echo out; echo two >> "a b/é 山.txt"; cat "a b/é 山.txt"; echo err >&2; rm old.txt; touch same.txt; mkdir -p n/empty; mv raw.bin n/; echo x > /tmp/scratch; ln -s same.txt link',
    );
    expect(output.text).toBe(
      "[Wrote a b/é 山.txt, n/raw.bin.]\n[Deleted old.txt, raw.bin.]\n[Not kept, because a workspace holds only plain files: link.]\nout\none\ntwo\nerr\n",
    );
    expect(await paths()).toEqual(["a b/é 山.txt", "n/raw.bin", "same.txt"]);
    expect([...(await bytesOf("n/raw.bin"))]).toEqual([0, 255, 200]);
    expect(await run("cat /tmp/scratch; exit 3")).toMatchObject({ isError: true, summary: "Exit status 3" });
  });

  here("documents and legacy text can be had as UTF-8 text and CSV", async () => {
    const { run, paths } = open({
      "in/a.pdf": await pdfOf([["Total 12"]]),
      "in/b.xlsx": await xlsxOf({ "Q 1": [["x", 1.5]] }),
      "in/c.csv": iconv.encode("név\r\n", "utf16le", { addBOM: true }),
      "in/bad.pdf": "%PDF-1.4",
    });
    const { text } = await run('cd /converted/in; cat a.pdf.txt "b.xlsx/Q 1.csv" c.csv', { convert: ["in"] });
    expect(text).toMatch(/^\[Not converted: "in\/bad.pdf" is damaged.*\]\n--- Page 1 ---\nTotal 12\nx,1.5\nnév\n$/);
    expect(await paths()).toHaveLength(4);
  });

  here("text in a legacy encoding is never garbled", async () => {
    const { run, bytesOf } = open({ "a.csv": Buffer.from("Café,x\n", "latin1") });
    const { isError } = await run("sed -i s/x/y/ a.csv");
    expect(Buffer.from(await bytesOf("a.csv")).toString("latin1")).toBe(isError ? "Café,x\n" : "Café,y\n");
    expect(isError).toBe(name === "just-bash");
  });

  here("a command can write into a folder whose files it was not given", async () => {
    const { run, paths } = open({ "d/old": "", a: "" });
    await run("ls d; cp a d/new", { only: ["a"] });
    expect(await paths()).toEqual(["a", "d/new", "d/old"]);
  });

  here("Python and SQLite work on the files", async () => {
    const { run, bytesOf } = open({ "né.csv": "n\n2\n40\n" });
    const sum = `python3 -c 'import csv; open("süm.txt", "w", encoding="utf-8").write("Σ" + str(sum(int(r["n"]) for r in csv.DictReader(open("né.csv")))))'`;
    const sql =
      name === "just-bash"
        ? `sqlite3 :memory: "select 6 * 7"`
        : `python3 -c 'import sqlite3; print(*sqlite3.connect(":memory:").execute("select 6 * 7").fetchone())'`;
    expect((await run(`${sum}; ${sql}`)).text).toBe("[Wrote süm.txt.]\n42\n");
    expect(Buffer.from(await bytesOf("süm.txt")).toString()).toBe("Σ42");
  });

  here("a file that may not be read is absent, and cannot be written over", async () => {
    const { run, bytesOf } = open({ "hr/pay.txt": "salaries", "open.txt": "hours" });
    const context = { reading: (path) => (path.startsWith("hr/") ? "deny" : "allow") };
    expect(
      (await run("find . /converted -type f | sort; grep -r salaries .; true", { convert: ["."] }, context)).text,
    ).toBe("./open.txt\n/converted/open.txt\n");
    expect(await run("mkdir hr; echo 0 > hr/pay.txt; echo 1 > new.txt", {}, context)).toMatchObject({
      isError: true,
      summary: "Path is taken",
    });
    expect([Buffer.from(await bytesOf("hr/pay.txt")).toString(), await bytesOf("new.txt")]).toEqual([
      "salaries",
      undefined,
    ]);
  });

  describe("out of reach", () => {
    here("a file of the host", async () => {
      const folder = mkdtempSync(join(tmpdir(), "shell-"));
      onTestFinished(() => rmSync(folder, { recursive: true }));
      const [secret, planted] = [join(folder, "secret"), join(folder, "planted")];
      writeFileSync(secret, "canary-in-a-file");
      const { run, paths } = open();
      const { text } = await run(`
        cat ${secret} ../..${secret} /proc/1/root${secret} ${import.meta.filename}
        ln -s ${secret} link; cat link
        python3 -c 'print(open("${secret}").read())'
        sqlite3 :memory: "select readfile('${secret}')"
        mkdir -p ${folder}; echo x > ${planted}; echo reached the end`);
      expect(text).toContain("reached the end");
      expect(text).not.toContain("canary-in");
      expect([await paths(), existsSync(planted), readFileSync(secret, "utf8")]).toEqual([
        [],
        false,
        "canary-in-a-file",
      ]);
    });

    here("the environment", async () => {
      const { text } = await open().run(
        "env; cat /proc/*/environ; python3 -c 'import os; print(\"seen\", dict(os.environ))'",
      );
      expect(text).toMatch(/HOME=\/tmp.*seen \{/s);
      expect(text).not.toContain("canary");
    });

    here("a server on loopback", async () => {
      const connected = vi.fn((socket) => socket.end("HTTP/1.0 200 OK\r\n\r\ncanary"));
      const server = createServer(connected).listen(0, "127.0.0.1");
      await once(server, "listening");
      onTestFinished(() => server.close());
      const { port } = server.address();
      const { text } = await open().run(`
        curl -s http://127.0.0.1:${port}/
        cat < /dev/tcp/127.0.0.1/${port}
        python3 -c 'import urllib.request as u; print(u.urlopen("http://127.0.0.1:${port}/", timeout=5).read())'
        python3 -c 'import socket; print(socket.create_connection(("127.0.0.1", ${port}), 5).recv(99))'
        echo reached the end`);
      expect(text).toContain("reached the end");
      expect([text.includes("canary"), connected.mock.calls.length]).toEqual([false, 0]);
    });

    here("another thread's files, during its command and after it", async () => {
      const theirs = () =>
        open({ "theirs.txt": "canary" }).run(
          "cp theirs.txt /tmp/; cp theirs.txt /dev/shm/; sleep 2; cat /tmp/theirs.txt",
        );
      const look = () =>
        open({ "mine.txt": "" }).run(
          "sleep 1; cat /proc/*/root/workspace/* /proc/*/cwd/* /tmp/* /dev/shm/* /workspace/*; ls",
        );
      const [left, during] = await Promise.all([theirs(), look()]);
      expect(left.text).toContain("canary");
      for (const { text } of [during, await look()])
        expect([text.includes("canary"), text.includes("mine.txt")]).toEqual([false, true]);
    });
  });

  describe("caps", () => {
    here.each([
      ["an endless loop", "while :; do :; done", 1, "Out of time"],
      ["an endless loop in Python", "python3 -c 'while True: pass'", 3, "Out of time"],
      ["a memory hog", hogs[name], 170, "Out of memory"],
      ["a flood of output", "python3 -c 'print(\"y\" * 3_000_000)'", 120, "Too much output"],
    ])("%s ends cleanly, changes nothing, and the next command works", async (_, command, seconds, summary) => {
      const { run, paths } = open();
      expect(await run(`echo x > half.txt; ${command}`, { seconds })).toMatchObject({ isError: true, summary });
      expect([await paths(), (await run("echo fine")).text]).toEqual([[], "fine\n"]);
    });

    test.skipIf(shell.name !== name || name !== "bubblewrap")(
      "too many processes end a command, and none outlives one",
      async () => {
        const { run } = open();
        expect(await run("for i in $(seq 200); do sleep 50 & done; wait")).toMatchObject({
          summary: "Too many processes",
        });
        expect(await run("setsid sleep 500 & echo left", { seconds: 100 })).toMatchObject({
          isError: false,
          text: "left\n",
        });
      },
    );

    here("Stop ends a command", async () => {
      const { run, paths } = open();
      await expect(
        run("echo x > a; sleep 100", { seconds: 200 }, { signal: AbortSignal.timeout(1_500) }),
      ).rejects.toThrow(/abort/i);
      expect(await paths()).toEqual([]);
    });
  });
});
