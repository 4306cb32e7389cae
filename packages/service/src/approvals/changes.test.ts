import { call } from "@roundtrip/testkit";
import { expect, test } from "vitest";
import { limits } from "../limits";
import { diffAllowance, diffOf } from "../workspace/diff";
import { getApprovalChanges } from "./detail";
import { openShop, refund } from "./fixture";

const rules = `
  { name: writes, tool: "files:write", effect: ask, approvers: [finance] },
  { name: refunds, tool: shop.refund, effect: ask, approvers: [finance] },
  { name: no-pay, tool: "files:read", groups: [finance], when: { path: { under: docs/hr } }, effect: deny }`;
const signs = { same: " ", added: "+", removed: "-" };
const linesOf = ({ hunks }) => hunks.flat().map(({ kind, number, text }) => `${number}${signs[kind]}${text}`);

async function changesOf(world, blocks) {
  const { approvals } = await world.park(blocks);
  return Promise.all(approvals.map(({ id }) => getApprovalChanges.call(world.finance, { approvalId: id })));
}

test("each kind of file change is shown with its secrets masked, and nothing is changed or sent", async () => {
  const world = await openShop(rules);
  await world.upload("a.md", `key: ${world.mock.apiKey}\r\nold\r\n`);
  await world.upload("b.md", "bee\n");
  await world.upload("c.bin", "\0\x01\x02\0");
  const before = await world.service.db.file.findMany({ orderBy: { path: "asc" } });
  const [written, edited, moved, replaced, deleted, binary, failing, outside] = await changesOf(world, [
    call("write_file", { path: "./new//n.md", content: "one\ntwo" }),
    call("edit_file", { path: "a.md", old_text: "old", new_text: "new" }),
    call("move_file", { from: "b.md", to: "old/" }),
    call("move_file", { from: "b.md", to: "a.md", overwrite: true }),
    call("delete_file", { path: "b.md" }),
    call("delete_file", { path: "c.bin" }),
    call("edit_file", { path: "b.md", old_text: "wasp", new_text: "" }),
    refund({ order: "A" }),
  ]);

  expect(written.files).toMatchObject([{ kind: "created", path: "new/n.md", diff: { added: 2, removed: 0 } }]);
  expect(linesOf(edited.files[0].diff)).toEqual([expect.stringMatching(/^1 key: .*masked/), "2-old", "2+new"]);
  expect(moved.files).toEqual([{ kind: "moved", from: "b.md", path: "old/b.md", diff: null }]);
  expect(replaced.files).toMatchObject([{ kind: "moved", path: "a.md", diff: { added: 1, removed: 2 } }]);
  expect(linesOf(deleted.files[0].diff)).toEqual(["1-bee"]);
  expect(binary.files).toMatchObject([{ kind: "deleted", diff: { kind: "binary" } }]);
  expect([failing.problem, outside]).toEqual(["Text not found", null]);
  expect(JSON.stringify([edited, replaced])).not.toContain(world.mock.apiKey);
  expect([await world.service.db.file.findMany({ orderBy: { path: "asc" } }), world.arrived()]).toEqual([before, []]);
});

test("nothing is shown of a file that the viewer may not read", async () => {
  const world = await openShop(rules);
  await world.upload("docs/hr/pay.md", "Salaries\n");
  await world.upload("docs/open.md", "Hours\n");
  const all = await changesOf(world, [
    call("delete_file", { path: "docs" }),
    call("move_file", { from: "docs/hr/pay.md", to: "docs/open.md", overwrite: true }),
    call("edit_file", { path: "docs/hr/pay.md", old_text: "absent", new_text: "" }),
  ]);
  const hidden = { files: [], withheld: true, problem: null };
  expect(all).toMatchObject([{ files: [{ path: "docs/open.md" }], withheld: true }, hidden, hidden]);
  expect(JSON.stringify(all)).not.toMatch(/Salaries|pay\.md/);
});

test("an edit to a path outside the workspace is refused, and the approval stays open", async () => {
  const world = await openShop(rules);
  const { approvals } = await world.park([call("write_file", { path: "a.md", content: "" })]);
  const answer = { decision: "approve", input: { path: "../a.md", content: "" } };
  await expect(world.decide(approvals[0], answer, world.finance)).rejects.toMatchObject({
    code: "invalid_input",
    message: expect.stringContaining("path"),
  });
  expect(await world.open(world.finance)).toEqual(approvals);
});

test("a diff that is cut says so and still counts every line, and one out of time is given up", () => {
  const allowance = { ...diffAllowance(), ms: 60_000 };
  const long = diffOf("", "x".repeat(limits.diffLineCharsMax + 1), allowance);
  expect(long).toMatchObject({ isCut: true, hunks: [[{ text: expect.stringMatching(/x…$/) }]] });
  const many = diffOf("", "line\n".repeat(limits.diffLinesMax * 2), allowance);
  expect(many).toMatchObject({ isCut: true, added: limits.diffLinesMax * 2 });
  expect(many.hunks.flat()).toHaveLength(limits.diffLinesMax - 1);

  const lines = Array.from({ length: 100_000 }, (_, index) => `${index}\n`);
  expect(diffOf(lines.join(""), lines.toReversed().join(""), diffAllowance()).kind).toBe("tooLarge");
});
