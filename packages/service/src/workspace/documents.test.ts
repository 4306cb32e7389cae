import { createHash } from "node:crypto";
import { buffer } from "node:stream/consumers";
import { call } from "@roundtrip/testkit";
import { pdfOf, pngOf, unzip, xlsxOf, zipOf } from "@roundtrip/testkit/documents";
import iconv from "iconv-lite";
import { describe, expect, test } from "vitest";
import { books, openOffice } from "../folders/fixture";
import { getRunImage } from "../inspect/images";
import { getSentRequest } from "../inspect/request";
import { limits } from "../limits";
import { getRequestBody } from "../requests/operations";
import { deleteThread } from "../threads/operations";
import { downloadFiles, unpackFile } from "./archives";
import { getPicture, previewFile } from "./preview";
import { getRunChanges, listChanges, undoRun } from "./run-changes";

const write = (path, content) => call("write_file", { path, content });
const picturesIn = ({ body }) => JSON.stringify(body.messages).match(/"type":"image"/g)?.length ?? 0;

describe("previews", () => {
  test("each format gets its view, and markup comes as text", async () => {
    const { owner, threadId, upload } = await openOffice();
    const rows = Array.from({ length: 30_000 }, (_, row) => `${row};"two\r\nlines"`).join("\r\n");
    const view = async (path, content) => {
      await upload(path, content);
      return previewFile.call(owner, { threadId, path });
    };
    expect((await view("a.CSV", iconv.encode("név;ár\r\nté;1,5\r\n", "utf16le", { addBOM: true }))).view).toMatchObject(
      {
        sheets: [
          {
            rows: [
              ["név", "ár"],
              ["té", "1,5"],
            ],
            cut: false,
          },
        ],
      },
    );
    expect((await view("long.csv", rows)).view.sheets).toMatchObject([
      { rows: { length: limits.previewRowsMax }, cut: true },
    ]);
    expect((await view("b.xlsx", await xlsxOf({ One: [["a;b", 1]], Two: [] }))).view.sheets).toMatchObject([
      { name: "One", rows: [["a;b", "1"]] },
      { name: "Two", rows: [] },
    ]);
    expect(await view("c.pdf", await pdfOf([["a"], ["b"]]))).toMatchObject({
      text: null,
      view: { kind: "pages", count: 2 },
    });
    expect((await getPicture.call(owner, { threadId, path: "c.pdf", page: 2 })).path).toMatch(/^page-2\.(png|jpg)$/);
    await expect(getPicture.call(owner, { threadId, path: "c.pdf", page: 3 })).rejects.toMatchObject({
      code: "invalid_input",
    });
    expect(await view("d.html", "<script>x()</script><h1>Hi</h1>")).toMatchObject({
      view: { kind: "markdown", text: "# Hi\n" },
    });
    expect(await view("e.svg", "<svg onload='x()'/>")).toMatchObject({
      text: "<svg onload='x()'/>",
      view: { kind: "text" },
    });
    await expect(getPicture.call(owner, { threadId, path: "e.svg" })).rejects.toMatchObject({ code: "invalid_input" });
    expect((await view("f.pdf", await pdfOf([["a"]], { password: "p" }))).view.problem).toContain("password");
  });

  test("a reading is stored once, for the web process and the workers, and goes with its file", async () => {
    const { service, owner, threadId, upload, act } = await openOffice();
    await upload("a.pdf", await pdfOf([["original"]]));
    await previewFile.call(owner, { threadId, path: "a.pdf" });
    await service.db.blob.updateMany({ data: { content: Buffer.from("not read again") } });
    expect((await act(call("read_file", { path: "a.pdf" }))).results[0].text).toContain("original");
    await deleteThread.call(owner, { threadId });
    expect(await service.db.reading.count()).toBe(0);
  });
});

describe("pictures", () => {
  test("a picture reaches the model, again in later runs, and the stored request is what was sent", async () => {
    const { owner, mock, upload, act } = await openOffice();
    await upload("photo.png", await pngOf(400, 300));
    const { runId, results } = await act(call("read_file", { path: "photo.png" }));
    const file = await upload("photo.png", "replaced");
    const later = await act();

    expect(mock.requests.map(picturesIn)).toEqual([0, 1, 1]);
    const stored = await getRequestBody.call(owner, { runId: later.runId, n: 1 });
    expect(JSON.parse(Buffer.from(stored))).toEqual(mock.requests[2].body);
    const { sha256 } = results[0].images[0];
    expect(
      createHash("sha256")
        .update((await getRunImage.call(owner, { runId, sha256 })).content)
        .digest("hex"),
    ).toBe(sha256);
    expect((await getSentRequest.call(owner, { runId: later.runId, n: 1 })).blocks).toContainEqual(
      expect.objectContaining({ pictures: [sha256] }),
    );
    await expect(getRunImage.call(owner, { runId, sha256: file.sha256 })).rejects.toMatchObject({ code: "not_found" });
  });

  test("a model that cannot see gets none, not even those that an earlier one saw", async () => {
    const { mock, upload, act, apply } = await openOffice();
    await upload("photo.png", await pngOf(40, 30));
    await act(call("read_file", { path: "photo.png" }));
    await apply(
      `providers: [{ name: mock, baseUrl: "${mock.url}", apiKey: ${mock.apiKey}, models: [{ id: claude-sonnet-5-6, vision: false }] }]`,
    );
    const { results } = await act(call("read_file", { path: "photo.png" }));
    expect([results[0].summary, mock.requests.map(picturesIn)]).toEqual(["This model cannot see", [0, 1, 0, 0]]);
  });
});

describe("archives", () => {
  test("all that may be read is downloaded as one, mounted files too", async () => {
    const world = await openOffice({
      rules: '{ name: no-hr, tool: "files:read", when: { path: { under: hr } }, effect: deny }',
    });
    await world.upload("é 山/a.txt", "a");
    await world.upload("empty", "");
    await world.upload("hr/pay.txt", "salaries");
    await world.save("b.txt", "b");
    const { text } = await downloadFiles.call(world.owner, { threadId: world.threadId });
    const files = Object.entries(unzip(await buffer(text(new AbortController().signal))));
    expect(Object.fromEntries(files.map(([path, bytes]) => [path, Buffer.from(bytes).toString()]))).toEqual({
      "é 山/a.txt": "a",
      empty: "",
      [`${books}/b.txt`]: "b",
    });
  });

  test("an archive is unpacked beside itself, whole or not at all, and over nothing", async () => {
    const { owner, folderId, save, contents } = await openOffice();
    const unpack = (path) => unpackFile.call(owner, { folderId, path });
    await save(
      "in/march.zip",
      zipOf({
        ["march/é.txt".normalize("NFD")]: "e",
        "march/sub/same.txt": "e",
        "march/empty": "",
        "__MACOSX/._x": "",
      }),
    );
    await save("bad.zip", zipOf({ "fine.txt": "", "../out.txt": "" }));
    expect([await unpack("in/march.zip"), await unpack("in/march.zip")]).toEqual([
      { into: "in/march", files: 3 },
      { into: "in/march (2)", files: 3 },
    ]);
    await expect(unpack("bad.zip")).rejects.toMatchObject({
      code: "invalid_input",
      message: expect.stringContaining("outside"),
    });
    const unpacked = await contents();
    expect(unpacked).toMatchObject({ "in/march/é.txt": "e", "in/march/sub/same.txt": "e", "in/march (2)/empty": "" });
    expect(Object.keys(unpacked)).toHaveLength(8);
  });
});

describe("a run's changes", () => {
  async function afterRun() {
    const world = await openOffice();
    await Promise.all([world.upload("edit.txt", "old\n"), world.upload("move.txt", "m"), world.save("gone.txt", "g")]);
    const before = await world.contents({ threadId: world.threadId });
    const { runId } = await world.act(
      write("edit.txt", "between\n"),
      write("edit.txt", "new\n"),
      write("sums.xlsx", "a,1"),
      write("scratch", ""),
      call("move_file", { from: "move.txt", to: "moved/" }),
      call("shell", { command: `rm scratch ${books}/gone.txt` }),
    );
    return { ...world, before, runId };
  }

  test("are shown from first to last, documents by their text", async () => {
    const { owner, runId } = await afterRun();
    const { files } = await getRunChanges.call(owner, { runId });
    expect(files.map(({ kind, path, diff }) => [kind, path, diff?.hunks.flat().map(({ text }) => text)])).toEqual([
      ["changed", "edit.txt", ["old", "new"]],
      ["created", "sums.xlsx", ["--- Sheet: Sheet1 ---", "a,1"]],
      ["moved", "moved/move.txt", undefined],
      ["deleted", `${books}/gone.txt`, ["g"]],
    ]);
  });

  test("are undone once, and the model is told", async () => {
    const { owner, threadId, runId, mock, before, contents, act } = await afterRun();
    await undoRun.call(owner, { runId });
    expect(await contents({ threadId })).toEqual(before);
    expect((await listChanges.call(owner, { threadId })).items).toMatchObject([{ runId, files: 4, isUndone: true }]);
    await expect(undoRun.call(owner, { runId })).rejects.toMatchObject({ code: "conflict" });
    await act();
    expect(JSON.stringify(mock.requests.at(-1).body.messages.at(-1))).toMatch(/edit\.txt/);
  });

  test("are not undone over what came later, unless that file is left out", async () => {
    const { owner, threadId, runId, before, upload, contents } = await afterRun();
    await upload("edit.txt", "by hand");
    const now = await contents({ threadId });
    await expect(undoRun.call(owner, { runId })).rejects.toMatchObject({
      code: "conflict",
      message: expect.stringContaining("edit.txt"),
    });
    expect(await contents({ threadId })).toEqual(now);
    const { changedSince } = await getRunChanges.call(owner, { runId });
    await undoRun.call(owner, { runId, except: changedSince });
    expect(await contents({ threadId })).toEqual({ ...before, "edit.txt": "by hand" });
  });
});
