import { createMask, harnessLimits, secretPlaceholder } from "@roundtrip/harness";
import iconv from "iconv-lite";
import { describe, expect, test } from "vitest";
import { builtInTools, decodeText, memoryWorkspace, overflowToWorkspace, workspaceLimits } from "../index";

const secret = "correct-horse-battery-staple";
const pdf = "%PDF-1.7\n1 0 obj";

function open(files = {}) {
  const workspace = memoryWorkspace(files);
  const tools = builtInTools(["files"], { workspace });
  const mask = createMask([secret]);
  return {
    workspace,
    async call(name, input, signal = new AbortController().signal) {
      const output = await tools
        .find((tool) => tool.name === name)
        .run(input, { signal, mask: (t) => mask(t).text, reading: () => "allow" });
      workspace.apply(output.changes ?? []);
      return output;
    },
    async contents() {
      const paths = (await workspace.list()).map(({ path }) => path);
      return Object.fromEntries(
        await Promise.all(paths.map(async (p) => [p, decodeText(await workspace.read(await workspace.find(p)))])),
      );
    },
  };
}

function refusal(advice) {
  return { isError: true, summary: expect.any(String), text: expect.stringContaining(advice) };
}

test.each([
  ["list_dir", { path: "../x" }],
  ["read_file", { path: "a/../../x" }],
  ["search_files", { query: "a", path: ".." }],
  ["write_file", { path: "..\\x", content: "" }],
  ["edit_file", { path: "../x", old_text: "a", new_text: "b" }],
  ["move_file", { from: "../x", to: "b" }],
  ["move_file", { from: "a", to: "../x" }],
  ["delete_file", { path: "../x" }],
])("%s refuses a path that leaves the workspace", async (name, input) => {
  expect(await open({ a: "a" }).call(name, input)).toEqual(refusal("leaves the workspace"));
});

describe("list_dir", () => {
  test("lists every file below a folder, with full paths and without saved results", async () => {
    const { call } = open({ "notes/b/c.md": "é", "notes-old/x": "", "notes/a.md": "abc", ".results/1.txt": "r" });
    expect((await call("list_dir", { path: "./notes/" })).text).toBe("notes/a.md (3 bytes)\nnotes/b/c.md (2 bytes)");
    expect((await call("list_dir", { path: "." })).summary).toBe("3 files");
    expect((await call("list_dir", { path: ".results" })).text).toBe(".results/1.txt (1 bytes)");
  });

  test("tells an empty workspace from a missing folder", async () => {
    expect((await open().call("list_dir", {})).text).toBe("The workspace is empty.");
    expect(await open({ "invoices/a": "" }).call("list_dir", { path: "invoice" })).toEqual(refusal('mean "invoices"?'));
  });
});

describe("read_file", () => {
  test("returns the text as it is, with LF line ends and secrets masked", async () => {
    const { call } = open({ "a.txt": iconv.encode(`é\r\nb\r${secret}\n`, "utf-16le", { addBOM: true }) });
    const output = await call("read_file", { path: "a.txt" });
    expect(output).toMatchObject({ text: `é\nb\n${secretPlaceholder}\n`, summary: "3 lines" });
    expect(output.paging.totalChars).toBe(output.text.length);
  });

  test("following the advice yields the whole file once, with no half emoji or half secret", async () => {
    const text = `a${"😀".repeat(49_995)}${secret}${"😀".repeat(30_000)}`;
    const { call } = open({ long: text });
    const pages = [];
    for (let offset = 0; offset !== undefined; ) {
      const { text: page, paging } = await call("read_file", { path: "long", offset });
      expect(page.length).toBeLessThanOrEqual(harnessLimits.resultCharsMax);
      expect(page.isWellFormed()).toBe(true);
      pages.push(page);
      offset = page.length < paging.totalChars ? Number(paging.advice(page.length).match(/\d+/)[0]) : undefined;
    }
    expect(pages.join("")).toBe(text.replace(secret, secretPlaceholder));
  });

  test("starts at a line, and says when that is past the end", async () => {
    const { call } = open({ a: "one\r\ntwo\r\nthree\r\n" });
    const output = await call("read_file", { path: "a", offset: 0, line: 2 });
    expect(output.text).toBe("two\nthree\n");
    expect(output.paging.advice(4)).toBe("Call read_file with offset 8 for the rest.");
    expect(await call("read_file", { path: "a", line: 9 })).toEqual(refusal("14 characters in 3 lines"));
    expect(await call("read_file", { path: "a", offset: 14 })).toEqual(refusal("past the end"));
  });

  test("shows people which legacy encoding it guessed", async () => {
    const output = await open({ a: iconv.encode("café", "windows-1252") }).call("read_file", { path: "a" });
    expect(output).toMatchObject({ text: "café", summary: "1 line, read as windows-1252" });
  });

  test("says that a file is empty", async () => {
    expect((await open({ a: "" }).call("read_file", { path: "a" })).text).toBe('The file "a" is empty.');
  });

  test.each([
    ["docs", "is a folder"],
    [".", "is a folder"],
    ["budget.csv", 'Did you mean "docs/Budget.csv"?'],
    ["docs/Budgte.txt", 'Did you mean "docs/Budget.csv"?'],
    ["unrelated.txt", "Call list_dir"],
    ["docs/scan.pdf", "is damaged or incomplete"],
    ["docs/letter.DOCX", "is damaged or incomplete (its end is missing)"],
  ])("says what to try instead of %j", async (path, advice) => {
    const { call } = open({ "docs/Budget.csv": "", "docs/scan.pdf": pdf, "docs/letter.DOCX": "PK\x03\x04" });
    expect(await call("read_file", { path })).toEqual(refusal(advice));
  });
});

describe("search_files", () => {
  test("finds literal text in contents and names, in any letter case or Unicode form", async () => {
    const { call } = open({
      "invoices/a.txt": "one\r\ntwo\r\nat CAFE\u0301 (1.5)\r\ncafé (105)",
      "café (1.5).txt": "nothing",
      ".results/r.txt": "café (1.5)",
    });
    expect(await call("search_files", { query: "café (1.5)" })).toEqual({
      text: "café (1.5).txt: (name matches)\ninvoices/a.txt:3: at CAFÉ (1.5)",
      summary: "2 matches",
    });
    expect((await call("search_files", { query: "café (1.5)", path: "invoices" })).summary).toBe("1 match");
  });

  test("names the files that it could not search", async () => {
    const { text } = await open({ a: "x", "scan.pdf": pdf }).call("search_files", { query: "obj" });
    expect(text).toMatch(/^No matches for "obj" in 1 file\.\n\nCould not search .*: scan\.pdf\.$/);
  });

  test("neither matches nor shows part of a secret", async () => {
    const { call } = open({ a: `${"x".repeat(900)}${secret}${"y".repeat(80)}needle${"z".repeat(900)}` });
    expect((await call("search_files", { query: "correct-h" })).text).toMatch(/^No matches/);
    expect((await call("search_files", { query: "needle" })).text).toMatch(/^a:1: …masked by Roundtrip\]y+needlez+…$/);
  });

  test("counts the matches that it leaves out, and says where they are", async () => {
    const { call } = open({ a: "hit\n".repeat(workspaceLimits.searchMatchesMax), b: "hit\nhit" });
    expect((await call("search_files", { query: "hit" })).text).toContain("1000 of 1002 matches. The rest are in b.");
  });

  test("gives way to a stop", async () => {
    const stop = new AbortController();
    const search = open({ a: "a", b: "b", c: "c" }).call("search_files", { query: "a" }, stop.signal);
    setImmediate(() => stop.abort());
    await expect(search).rejects.toThrow("aborted");
  });
});

describe("write_file", () => {
  test("creates, then replaces", async () => {
    const { call, contents } = open();
    expect((await call("write_file", { path: "./a//b.md", content: "é" })).text).toBe("Created a/b.md (2 bytes).");
    expect((await call("write_file", { path: "a/b.md", content: "x\r\n" })).summary).toBe("Replaced, 1 line");
    expect(await contents()).toEqual({ "a/b.md": "x\r\n" });
  });

  test.each([
    [{ path: "a", content: "" }, "a file and a folder cannot share a name"],
    [{ path: "a/b/c", content: "" }, '"a/b" is a file'],
    [{ path: "", content: "" }, "is a folder"],
    [{ path: ".results/x", content: "" }, "kept for long tool results"],
    [{ path: "a/b", content: `key=${secretPlaceholder}` }, "Use edit_file"],
  ])("refuses %j", async (input, advice) => {
    expect(await open({ "a/b": "" }).call("write_file", input)).toEqual(refusal(advice));
  });

  test("a full workspace takes no new file, but its files can be replaced", async () => {
    const { call } = open(Object.fromEntries(Array.from({ length: workspaceLimits.filesMax }, (_, n) => [n, ""])));
    expect(await call("write_file", { path: "new", content: "" })).toEqual(refusal("limit of 10000 files"));
    expect((await call("write_file", { path: "7", content: "" })).changes).toHaveLength(1);
  });
});

describe("edit_file", () => {
  test.each([
    ["utf-8", false],
    ["utf-8", true],
    ["utf-16be", true],
    ["windows-1252", false],
  ])("keeps %s, its mark (%s) and every line end that it does not touch", async (encoding, addBOM) => {
    const { call, workspace } = open({ a: iconv.encode("café\r\none\r\ntwo\nend\r", encoding, { addBOM }) });
    await call("edit_file", { path: "a", old_text: "one\ntwo", new_text: "$& 1\n2" });
    const expected = iconv.encode("café\r\n$& 1\r\n2\nend\r", encoding, { addBOM });
    expect(Buffer.from(await workspace.read(await workspace.find("a")))).toEqual(expected);
  });

  test("moves to UTF-8, and says so, when the file's encoding cannot hold the new text", async () => {
    const { call, contents } = open({ a: iconv.encode("café one", "windows-1252") });
    expect((await call("edit_file", { path: "a", old_text: "one", new_text: "一" })).text).toContain("now UTF-8");
    expect(await contents()).toEqual({ a: "café 一" });
  });

  test("replaces several occurrences only when asked to", async () => {
    const { call, contents } = open({ a: "x, x" });
    const edit = { path: "a", old_text: "x", new_text: "xx" };
    expect(await call("edit_file", edit)).toEqual(refusal("occurs 2 times"));
    expect((await call("edit_file", { ...edit, replace_all: true })).summary).toBe("2 replacements");
    expect(await contents()).toEqual({ a: "xx, xx" });
  });

  test("edits around a secret, and never inside one", async () => {
    const { call, contents } = open({ a: `horse=${secret}\nport=1` });
    const edit = (old_text, new_text) => call("edit_file", { path: "a", old_text, new_text, replace_all: true });
    expect(await edit("battery", "")).toEqual(await edit("absent", ""));
    expect(await edit("horse", "pony")).toEqual(refusal("part of a masked secret"));
    expect(await edit(secretPlaceholder, "")).toEqual(refusal("stands for a secret"));
    expect(await edit("port=1", secretPlaceholder)).toEqual(refusal("stands for a secret"));
    await edit("port=1", "port=2");
    expect(await contents()).toEqual({ a: `horse=${secret}\nport=2` });
  });

  test("refuses an edit that would lose bytes it cannot decode", async () => {
    const { call } = open({ a: Uint8Array.of(0xef, 0xbb, 0xbf, 0x61, 0xff) });
    expect(await call("edit_file", { path: "a", old_text: "a", new_text: "b" })).toEqual(refusal("not valid utf-8"));
  });

  test("refuses an edit that would make the file too large", async () => {
    const edit = { path: "a", old_text: "x", new_text: "y".repeat(100_000), replace_all: true };
    expect(await open({ a: "x".repeat(100_000) }).call("edit_file", edit)).toEqual(refusal("over the limit"));
  });
});

describe("move_file", () => {
  test.each([
    ["a", "z/y", { "z/y": "1", "d/b": "2", "d/d/b": "3" }],
    ["a", "d", { "d/a": "1", "d/b": "2", "d/d/b": "3" }],
    ["a", "new/", { "new/a": "1", "d/b": "2", "d/d/b": "3" }],
    ["d/b", ".", { a: "1", b: "2", "d/d/b": "3" }],
    ["d", "e", { a: "1", "e/b": "2", "e/d/b": "3" }],
    ["d", ".", { a: "1", b: "2", "d/b": "3" }],
  ])("moves %j to %j", async (from, to, expected) => {
    const { call, contents } = open({ a: "1", "d/b": "2", "d/d/b": "3" });
    const { changes } = await call("move_file", { from, to });
    expect(new Set(changes.map(({ path }) => path)).size).toBe(changes.length);
    expect(await contents()).toEqual(expected);
  });

  test("overwrites only when asked to, and then says so", async () => {
    const { call, contents } = open({ "a/x": "1", "a/y": "2", "b/y": "3" });
    expect(await call("move_file", { from: "a", to: "b" })).toEqual(refusal("would replace b/y"));
    expect((await call("move_file", { from: "a", to: "b", overwrite: true })).text).toContain("Replaced b/y.");
    expect(await contents()).toEqual({ "b/x": "1", "b/y": "2" });
  });

  test.each([
    ["a", "./a", "already there"],
    [".", "x", "root cannot move"],
    ["missing", "x", "no file or folder"],
    ["d", "a", "cannot share a name"],
    ["d", "x".repeat(1_024), "longer than"],
  ])("refuses an impossible move (%#)", async (from, to, advice) => {
    expect(await open({ a: "1", "d/b": "2" }).call("move_file", { from, to })).toEqual(refusal(advice));
  });
});

test("delete_file removes a file or a whole folder, and never the root", async () => {
  const { call, contents } = open({ a: "", "d/b": "", "d/e/c": "", "d-old/x": "" });
  expect(await call("delete_file", { path: "" })).toEqual(refusal("root cannot be deleted"));
  expect(await call("delete_file", { path: "*" })).toEqual(refusal("no file or folder"));
  expect((await call("delete_file", { path: "a" })).text).toBe("Deleted a.");
  expect((await call("delete_file", { path: "d" })).summary).toBe("Deleted 2 files");
  expect(await contents()).toEqual({ "d-old/x": "" });
});

describe("a result that was cut", () => {
  test.each(["one\r\ntwo\r\n", "\x01\x02\x03\x04", "%PDF-1.4 ", "\ufeffmarked "])(
    "goes on exactly after %j",
    async (kept) => {
      const { call, workspace } = open();
      const { change, advice } = overflowToWorkspace("../call/1\n", `${kept}the rest`, kept.length);
      workspace.apply([change]);
      const [, path, offset] = advice.match(
        /^Call read_file with path "(\.results\/[\w-]+\.txt)" and offset (\d+) for/,
      );
      expect((await call("read_file", { path, offset: Number(offset) })).text).toBe("the rest");
    },
  );

  test("is not overwritten by a later call with the same id", () => {
    expect(overflowToWorkspace("1", "one", 1).change.path).not.toBe(overflowToWorkspace("1", "two", 1).change.path);
  });
});
