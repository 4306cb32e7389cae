import { createMask, secretPlaceholder } from "@roundtrip/harness";
import iconv from "iconv-lite";
import { expect, test } from "vitest";
import { builtInTools, fileWrite, workspaceLimits as limits, memoryWorkspace } from "../index";
import { maskInSlices } from "../text/mask";

const secret = "correct horse battery staple";
const privateKey = `-----BEGIN PRIVATE KEY-----\n${`${"k".repeat(63)}\n`.repeat(250)}-----END PRIVATE KEY-----`;
const rows = Array.from({ length: 60_000 }, (_, n) => `row ${n + 1},café 😀,end\r\n`).join("");

function contextOf(secrets = [secret], signal = new AbortController().signal) {
  const mask = createMask(secrets);
  return { signal, mask: (text) => mask(text).text, reading: () => "allow" };
}

function startRun(workspace, context = contextOf()) {
  const tools = builtInTools(["files"], { workspace });
  return (name, input) => tools.find((tool) => tool.name === name).run(input, context);
}

function countingWorkspace(files) {
  const workspace = memoryWorkspace(files);
  const loads = { total: 0, open: 0, atOnce: 0 };
  async function read(file) {
    loads.total += 1;
    loads.open += 1;
    loads.atOnce = Math.max(loads.atOnce, loads.open);
    await new Promise(setImmediate);
    loads.open -= 1;
    return workspace.read(file);
  }
  return { ...workspace, read, loads };
}

test.each([
  ["a stored key", secret],
  ["a key shape", `sk-ant-${"a".repeat(90)}`],
  ["a word that only ends like a key", `task-ant-${"a".repeat(90)}`],
  ["a private key", privateKey],
  ["private keys back to back", privateKey.repeat(40)],
  ["a key longer than a slice", `sk-ant-${"a".repeat(3 * limits.sliceChars)}`],
])("%s is masked as in the whole text, wherever a slice ends", async (_, piece) => {
  const context = contextOf();
  for (const inside of [0, 1, 2, 10, 27, 40, piece.length - 1, piece.length].filter((n) => n < limits.sliceChars)) {
    const text = `${" ".repeat(limits.sliceChars - inside)}${piece}${" after".repeat(10_000)}`;
    expect((await maskInSlices(text, context)) === context.mask(text), `${inside} inside`).toBe(true);
  }
});

test("a file full of secrets is still masked a slice at a time", async () => {
  const { mask, signal } = contextOf();
  const sizes = [];
  const measured = (text) => sizes.push(text.length) && mask(text);
  expect(await maskInSlices(privateKey.repeat(200), { signal, mask: measured })).toBe(secretPlaceholder.repeat(200));
  expect(Math.max(...sizes)).toBeLessThan(2 * limits.sliceChars);
});

test("a version of a file is loaded once for all of a run's reads and searches", async () => {
  const workspace = countingWorkspace({ a: rows });
  const call = startRun(workspace);
  const [page, found] = await Promise.all([
    call("read_file", { path: "a", line: 59_999 }),
    call("search_files", { query: "row 54321," }),
  ]);
  expect(page).toMatchObject({
    text: "row 59999,café 😀,end\nrow 60000,café 😀,end\n",
    summary: "Part of 60000 lines",
  });
  expect(found.text).toBe("a:54321: row 54321,café 😀,end");
  let read = "";
  for (let rest = 1; rest > 0; ) {
    const { text, paging } = await call("read_file", { path: "a", offset: read.length });
    read += text;
    rest = paging.totalChars - text.length;
  }
  expect([read === rows.replaceAll("\r", ""), workspace.loads.total]).toEqual([true, 1]);

  workspace.apply([fileWrite("a", Buffer.from("New"))]);
  expect((await call("read_file", { path: "a" })).text).toBe("New");
});

test("runs never share text, and take turns with large files", async () => {
  const workspace = countingWorkspace({ a: `${secret}\n${rows}` });
  const pages = await Promise.all(
    [[], [secret]].map((secrets) => startRun(workspace, contextOf(secrets))("read_file", { path: "a" })),
  );
  expect(pages.map(({ text }) => text.split("\n")[0])).toEqual([secret, secretPlaceholder]);
  expect(workspace.loads).toMatchObject({ total: 2, atOnce: 1 });
});

test.each([
  ["read_file", { path: "a" }],
  ["edit_file", { path: "a", old_text: "row 1,", new_text: "" }],
])("%s gives way to a stop in the middle of a file, and gives up its turn", async (name, input) => {
  const workspace = memoryWorkspace({ a: rows });
  const stop = new AbortController();
  setImmediate(() => stop.abort());
  await expect(startRun(workspace, contextOf([], stop.signal))(name, input)).rejects.toThrow("aborted");
  expect((await startRun(workspace)(name, input)).isError).toBeUndefined();
});

test.each(["utf-8", "utf-16le"])("an edit of %s finds matches across the edges of slices", async (encoding) => {
  const call = startRun(memoryWorkspace({ a: iconv.encode(rows, encoding, { addBOM: true }) }));
  const edit = { path: "a", old_text: ",café 😀,end\nrow", new_text: "\n#", replace_all: true };
  const { summary, changes } = await call("edit_file", edit);
  const expected = iconv.encode(rows.replaceAll(",café 😀,end\r\nrow", "\r\n#"), encoding, { addBOM: true });
  expect([summary, expected.equals(changes[0].content)]).toEqual(["59999 replacements", true]);
});
