import { call, replies, says } from "@roundtrip/testkit";
import { describe, expect, test } from "vitest";
import { getApprovalBackground, getApprovalChanges } from "../approvals/detail";
import { decideApproval, listApprovals } from "../approvals/operations";
import { sendMessage } from "../threads/messages";
import { createThread, deleteThread } from "../threads/operations";
import { shareThread } from "../threads/shares";
import { deleteFile, getFile, listFiles, putFile } from "../workspace/operations";
import { getRunChanges, listChanges, undoRun } from "../workspace/run-changes";
import { books, openOffice } from "./fixture";
import { listVersions, restoreVersion } from "./history";
import { listMounts, mountFolder, unmountFolder } from "./mounts";
import { createFolder, deleteFolder, getFolder, listFolders } from "./operations";

const refusal = (code, words = "") => ({ code, message: expect.stringContaining(words) });
const read = (path) => call("read_file", { path });
const write = (path, content) => call("write_file", { path, content });
const edit = (path, from, to) => call("edit_file", { path, old_text: from, new_text: to });

describe("keeping", () => {
  test("every version stays, can be opened and brought back, also after a deletion", async () => {
    const { owner, folderId, save, contents } = await openOffice();
    await save("a.txt", "one");
    await save("a.txt", "two", owner);
    await save("a.txt", "two");
    await deleteFile.call(owner, { folderId, path: "a.txt" });
    expect(await contents()).toEqual({});
    await restoreVersion.call(owner, { folderId, path: "a.txt", version: 1 });

    expect(await contents()).toEqual({ "a.txt": "one" });
    expect(String((await getFile.call(owner, { folderId, path: "a.txt", version: 2 })).content)).toBe("two");
    const first = await listVersions.call(owner, { folderId, limit: 3 });
    const rest = await listVersions.call(owner, { folderId, cursor: first.nextCursor });
    expect(
      [...first.items, ...rest.items].map(({ version, bytes, author, isCurrent }) => [
        version,
        bytes,
        author,
        isCurrent,
      ]),
    ).toEqual([
      [4, 3, "owner@example.com", true],
      [3, 0, "owner@example.com", false],
      [2, 3, "owner@example.com", false],
      [1, 3, "colleague@example.com", false],
    ]);
    await expect(restoreVersion.call(owner, { folderId, path: "a.txt", version: 3 })).rejects.toMatchObject(
      refusal("not_found"),
    );
  });

  test("of several saves over the same version, one is kept and the others are told why not", async () => {
    const { owner, colleague, folderId, threadId, save, contents } = await openOffice();
    const { sha256: replaces } = await save("a.txt", "base");
    const tries = await Promise.allSettled([
      putFile.call(colleague, { folderId, path: "a.txt", content: Buffer.from("0"), replaces }),
      putFile.call(owner, { threadId, path: `${books}/a.txt`, content: Buffer.from("1"), replaces }),
      putFile.call(owner, { folderId, path: "a.txt", content: Buffer.from("2"), replaces }),
    ]);
    expect(await contents()).toEqual({ "a.txt": `${tries.findIndex(({ status }) => status === "fulfilled")}` });
    expect(tries.flatMap(({ reason }) => reason ?? [])).toMatchObject(
      Array(2).fill(refusal("conflict", "is now at version 2, saved by")),
    );
  });

  test("contents last while a thread or a folder refers to them, and no longer", async () => {
    const { service, owner, colleague, folderId, threadId, save, act, contents } = await openOffice();
    await save("moved.txt", "moved out");
    await save("stays.txt", "only in the folder");
    await act(call("move_file", { from: `${books}/moved.txt`, to: "mine.txt" }), write(`${books}/made.txt`, "made"));
    await deleteFolder.call(colleague, { folderId });
    expect(await contents({ threadId })).toEqual({ "mine.txt": "moved out" });
    expect(await service.db.blob.count()).toBe(2);
    await deleteThread.call(owner, { threadId });
    expect(await service.db.blob.count()).toBe(0);
  });

  test("what a run saved outlives its thread", async () => {
    const { owner, threadId, act, contents } = await openOffice();
    await act(write(`${books}/made.txt`, "made"));
    await deleteThread.call(owner, { threadId });
    expect(await contents()).toEqual({ "made.txt": "made" });
  });

  test("names are checked, and no group's folder can pass for a person's", async () => {
    const { owner, newcomer } = await openOffice();
    for (const name of ["", "a/b", "a\\b", "..", ".", "a\nb"]) {
      await expect(createFolder.call(owner, { name })).rejects.toMatchObject(refusal("invalid_input"));
    }
    await expect(createFolder.call(owner, { name: "BOOKS", group: "Finance" })).rejects.toMatchObject(
      refusal("conflict"),
    );
    await expect(createFolder.call(owner, { name: "x", group: "legal" })).rejects.toMatchObject(refusal("forbidden"));
    const groups = ["owner@example.com", "/org/r&d", ".."];
    const odd = await newcomer("odd", { groups });
    const made = await Promise.all(
      groups.map((group) => createFolder.call(odd, { name: "Été".normalize("NFD"), group })),
    );
    expect(made.map(({ path }) => path)).toEqual([
      "folders/owner%40example.com/Été",
      "folders/%2forg%2fr&d/Été",
      "folders/%2e%2e/Été",
    ]);
  });
});

describe("access", () => {
  test("a folder is open to its owner or its group, and not to admins", async () => {
    const { owner, other: admin, colleague, folderId, threadId, save } = await openOffice();
    await save("a.txt", "a");
    const own = await createFolder.call(owner, { name: "Mine" });
    const names = async (caller) => (await listFolders.call(caller)).items.map(({ address }) => address);
    expect(await Promise.all([owner, colleague, admin].map(names))).toEqual([
      ["owner@example.com/Mine", "finance/Books"],
      ["finance/Books"],
      [],
    ]);

    const { id: adminsThread } = await createThread.call(admin, { agent: "helper" });
    const input = { path: "a.txt", version: 1, content: Buffer.from("x") };
    for (const [caller, id] of [
      [admin, folderId],
      [colleague, own.id],
    ]) {
      for (const operation of [
        getFolder,
        listFiles,
        getFile,
        putFile,
        deleteFile,
        listVersions,
        restoreVersion,
        deleteFolder,
      ]) {
        await expect(operation.call(caller, { ...input, folderId: id })).rejects.toMatchObject(
          refusal("not_found", "no such folder"),
        );
      }
    }
    await expect(mountFolder.call(admin, { threadId: adminsThread, folderId })).rejects.toMatchObject(
      refusal("not_found"),
    );
    await expect(getFile.call(admin, { threadId, path: `${books}/a.txt` })).rejects.toMatchObject(refusal("not_found"));
    await expect(deleteFolder.call(owner, { folderId })).rejects.toMatchObject(refusal("forbidden"));
  });

  test("someone who joins a thread gets none of a folder that is not open to them, nor does their run", async () => {
    const world = await openOffice();
    const { owner, threadId, mock, save, act } = world;
    await save("pay.txt", "salaries");
    const { runId: writing } = await act(write(`${books}/new.txt`, "bonuses"));
    const guest = await world.newcomer("guest");
    await shareThread.call(owner, { threadId, people: ["guest@example.com"], level: "join" });

    expect([
      await listFiles.call(guest, { threadId }),
      await listMounts.call(guest, { threadId }),
      await listChanges.call(guest, { threadId }),
    ]).toMatchObject(Array(3).fill({ items: [] }));
    expect(await getRunChanges.call(guest, { runId: writing })).toMatchObject({ files: [], withheld: true });
    await expect(undoRun.call(guest, { runId: writing })).rejects.toMatchObject(refusal("forbidden"));
    mock.script(
      replies([read(`${books}/pay.txt`), call("shell", { command: "grep -r salar ." }), write(`${books}/x.txt`, "x")]),
      says("Done."),
    );
    const { runId } = await sendMessage.call(guest, { threadId, text: "Look" });
    await world.settled(runId);
    const results = await world.resultsOf(runId);
    expect(results.map(({ status }) => status)).toEqual(["error", "error", "error"]);
    expect(JSON.stringify(results)).not.toContain("salaries");
  });

  test("file rules hold in a folder, wherever it is opened", async () => {
    const world = await openOffice();
    const { owner, folderId, threadId, save, act, contents } = world;
    await save("hr/pay.txt", "salaries");
    await save("open.txt", "hours");
    await world.apply(
      `rules: [{ name: no-hr, tool: "files:read", when: { path: { under: ${books}/hr } }, effect: deny }]`,
    );
    expect([await contents(), await contents({ threadId })]).toEqual([
      { "open.txt": "hours" },
      { [`${books}/open.txt`]: "hours" },
    ]);
    expect((await listVersions.call(owner, { folderId })).items).toMatchObject([{ path: "open.txt" }]);
    await expect(save("hr/pay.txt", "0", owner)).rejects.toMatchObject(refusal("not_found", "rules"));
    const { results } = await act(read(`${books}/hr/pay.txt`), call("shell", { command: "find . -type f" }));
    expect(results).toMatchObject([{ status: "denied" }, { text: `./${books}/open.txt\n` }]);
  });

  test("an approver outside the group is not shown what a command printed of its folder", async () => {
    const world = await openOffice({ rules: "{ name: sign, tool: write_file, effect: ask, approvers: [legal] }" });
    const lawyer = await world.newcomer("lawyer", { groups: ["legal"] });
    await world.save("pay.txt", "salaries");
    await world.act(call("shell", { command: `cat ${books}/*` }), write("note.txt", "x"));
    await unmountFolder.call(world.owner, { threadId: world.threadId, folderId: world.folderId });
    const [{ id: approvalId }] = (await listApprovals.call(lawyer, {})).items;
    const { leadUp } = await getApprovalBackground.call(lawyer, { approvalId });
    expect(leadUp).toContainEqual(expect.objectContaining({ tool: "shell", withheld: true }));
    expect(JSON.stringify(leadUp)).not.toContain("salaries");
  });
});

test("an approver outside the group is not shown what was made from its folder's files", async () => {
  const world = await openOffice({ rules: '{ name: sign, tool: "files:write", effect: ask, approvers: [legal] }' });
  const outsider = await world.newcomer("outsider", { groups: ["legal"] });
  const insider = await world.newcomer("insider", { groups: ["legal", "finance"] });
  await world.save("pay.csv", "salaries");
  for (const block of [
    call("write_file", { path: "o.xlsx", from: [`${books}/pay.csv`] }),
    call("shell", { command: `cp ${books}/pay.csv .` }),
  ]) {
    const { runId } = await world.act(block);
    const [{ id: approvalId }] = (await listApprovals.call(outsider, {})).items;
    expect(await getApprovalChanges.call(outsider, { approvalId })).toMatchObject({ files: [], withheld: true });
    expect(JSON.stringify(await getApprovalChanges.call(insider, { approvalId }))).toContain("salaries");
    await decideApproval.call(insider, { approvalId, decision: "deny" });
    await world.settled(runId);
  }
});

describe("undo", () => {
  test("keeps what a colleague saved between two of the run's changes", async () => {
    const { owner, mock, save, send, settled, contents } = await openOffice();
    const path = `${books}/a.txt`;
    await save("a.txt", "base");
    const steps = [edit(path, "base", "base one"), read(path), edit(path, "theirs", "theirs two")];
    mock.respond(async () => {
      if (steps.length === 2) await save("a.txt", "base one theirs");
      return steps.length > 0 ? replies([steps.shift()]) : says("Done.");
    });
    const runId = await send("Go");
    await settled(runId);
    expect(await contents()).toEqual({ "a.txt": "base one theirs two" });
    await undoRun.call(owner, { runId });
    expect(await contents()).toEqual({ "a.txt": "base one theirs" });
  });

  test("does not take a file of an unmounted folder for one that is gone", async () => {
    const { owner, threadId, folderId, act } = await openOffice();
    const { runId } = await act(write(`${books}/new.txt`, "n"), write("own.txt", "o"));
    await unmountFolder.call(owner, { threadId, folderId });
    expect(await getRunChanges.call(owner, { runId })).toMatchObject({ changedSince: [`${books}/new.txt`] });
    await expect(undoRun.call(owner, { runId })).rejects.toThrow(/mounted folders/);
    await undoRun.call(owner, { runId, except: [`${books}/new.txt`] });
    expect((await listChanges.call(owner, { threadId })).items).toMatchObject([{ isUndone: false }]);
  });
});

describe("mounts", () => {
  test("a read-only mount refuses every way of writing, and the model is told what is mounted", async () => {
    const { owner, threadId, folderId, mock, save, act, contents } = await openOffice();
    await save("a.txt", "a");
    await mountFolder.call(owner, { threadId, folderId, writable: false });
    const path = `${books}/a.txt`;
    const { results } = await act(
      read(path),
      write(path, "b"),
      call("delete_file", { path }),
      call("move_file", { from: path, to: "a.txt" }),
      call("shell", { command: `echo b > ${path}; echo c > own.txt` }),
      write("folders/other/x.txt", ""),
    );
    expect(results.map(({ summary }) => summary)).toEqual([
      "1 line",
      ...Array(4).fill("Read-only folder"),
      "No such folder",
    ]);
    await expect(putFile.call(owner, { threadId, path, content: Buffer.from("b") })).rejects.toMatchObject(
      refusal("forbidden", "read-only"),
    );
    expect(await contents({ threadId })).toEqual({ [path]: "a" });
    expect(JSON.stringify(mock.requests[0].body.system)).toContain(`${books}\\", read-only`);
  });

  test("an agent mounts a folder in all its threads, and its config makes the folder", async () => {
    const world = await openOffice();
    const config = `agents: [{ name: clerk, model: mock/claude-sonnet-5-6, folders: [{ folder: Finance/Inbox, writable: true }, { folder: finance/books }] }]`;
    await world.apply(config);
    await world.apply(config);
    const mountsFor = async (caller) => {
      const { id: threadId } = await createThread.call(caller, { agent: "clerk" });
      return (await listMounts.call(caller, { threadId })).items.map(({ address, writable, isAgents }) => [
        address,
        writable,
        isAgents,
      ]);
    };
    expect(await mountsFor(world.colleague)).toEqual([
      ["finance/Books", false, true],
      ["finance/Inbox", true, true],
    ]);
    expect(await mountsFor(world.other)).toEqual([]);
    expect(await world.service.db.agent.findFirst({ where: { name: "clerk" } })).toMatchObject({ version: 1 });
    await expect(deleteFolder.call(world.colleague, { folderId: world.folderId })).rejects.toMatchObject(
      refusal("conflict", "agent"),
    );
    await expect(world.apply(config.replace("Finance/", "nobody@example.com/"))).rejects.toThrow(
      /no folder nobody@example.com\/Inbox/,
    );
  });
});

describe("a write over a newer version", () => {
  test("is refused with the reason, until the model has read that version", async () => {
    const { save, act, contents } = await openOffice();
    const path = `${books}/plan.md`;
    await save("plan.md", "first");
    expect((await act(write(path, "blind"), read(path))).results[0]).toMatchObject({ summary: "Not read yet" });
    await save("plan.md", "second");

    const { results } = await act(
      write(path, "mine"),
      read(path),
      edit(path, "second", "third"),
      edit(path, "third", "fourth"),
    );
    expect(results[0].text).toMatch(
      /has changed since you read it, and is now at version 2, saved by colleague@example.com/,
    );
    expect(await contents()).toEqual({ "plan.md": "fourth" });
  });

  test.each([
    [
      "a newer version",
      (world) => world.save("a.txt", "theirs"),
      "is now at version 2, saved by colleague@example.com",
    ],
    [
      "a deletion",
      ({ colleague, folderId }) => deleteFile.call(colleague, { folderId, path: "a.txt" }),
      "has been deleted",
    ],
    ["a file in the way", (world) => world.save("new", ""), "is a file, not a folder"],
    [
      "an unmounting",
      ({ owner, threadId, folderId }) => unmountFolder.call(owner, { threadId, folderId }),
      "no longer mounted",
    ],
    ["a deleted folder", ({ colleague, folderId }) => deleteFolder.call(colleague, { folderId }), "no longer mounted"],
    [
      "lost access",
      ({ service, owner }) => service.db.user.update({ where: { id: owner.person.id }, data: { groups: [] } }),
      "no longer open",
    ],
  ])("%s, while a command's changes wait, refuses them all", async (_, meanwhile, reason) => {
    const world = await openOffice({ rules: '{ name: look, tool: "files:write", effect: ask }' });
    await world.save("a.txt", "base");
    const { runId } = await world.act(
      call("shell", { command: `cd ${books}; echo mine > a.txt; mkdir new; echo > new/b; echo > ../../../own` }),
    );
    const [{ id: approvalId }] = (await listApprovals.call(world.owner, {})).items;
    await meanwhile(world);
    await decideApproval.call(world.owner, { approvalId, decision: "approve" });

    expect(await world.settled(runId)).toMatchObject({ status: "done" });
    expect(await world.resultsOf(runId)).toMatchObject([{ status: "error", text: expect.stringContaining(reason) }]);
    expect([
      await world.service.db.file.count(),
      await world.service.db.folderVersion.count({ where: { runId } }),
    ]).toEqual([0, 0]);
  });
});

test("a newer version is not replaced by a command's old copy, or by a move", async () => {
  const { save, act, contents } = await openOffice();
  const path = `${books}/b.csv`;
  await save("b.csv", "base\n");
  await act(call("shell", { command: `cp ${path} work.csv` }));
  await save("b.csv", "base\ntheirs\n");

  const { results } = await act(
    call("move_file", { from: "work.csv", to: path, overwrite: true }),
    call("shell", { command: `echo mine >> work.csv; cp work.csv ${path}` }),
    call("shell", { command: `echo mine >> ${path}` }),
  );
  expect(results.map(({ summary }) => summary)).toEqual(["Not read yet", "A newer version exists", "1 file changed"]);
  expect(results[1].text).toContain("version 2, saved by colleague@example.com");
  expect(await contents()).toEqual({ "b.csv": "base\ntheirs\nmine\n" });
});
