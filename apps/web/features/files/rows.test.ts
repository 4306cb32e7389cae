import { expect, test } from "vitest";
import { rowsOf } from "./rows";

test("a thread's own files come before mounted ones, in their folders and in the order of their numbers", () => {
  const files = ["folders/team/Books/a", "out/10.pdf", "out/9.pdf", "z.txt", "shut/x"].map((path) => ({ path }));
  expect(rowsOf(files, (folder) => folder !== "shut/").map((row) => row.path ?? `${row.folder} ${row.count}`)).toEqual([
    "z.txt",
    ...["out/ 2", "out/9.pdf", "out/10.pdf"],
    "shut/ 1",
    ...["folders/team/Books/ 1", "folders/team/Books/a"],
  ]);
});
