import { calls, fails, says } from "@roundtrip/testkit";
import { expect, test } from "vitest";
import { openWorld } from "../runs/fixture";
import { deleteThread } from "../threads/operations";
import { addComment, deleteComment, listComments } from "./comments";
import { listRunChoices, listRuns } from "./list";
import { markReviewed, rateRun } from "./ratings";

/** One run that searches in vain, one that answers at once and one that fails, all indexed. */
async function threeRuns() {
  const world = await openWorld();
  await world.startWorker();
  world.mock.script(calls("search_files", { query: "invoices/2041.csv" }), says("Nothing about Müller."));
  world.mock.script(says("倉庫は空です, late delivery"), fails(400));
  const ids = {};
  for (const [name, text] of Object.entries({ searching: "Find it", direct: "Any stock? \0", failed: "Once more" })) {
    ids[name] = (await world.settled(await world.send(text))).id;
  }
  await expect.poll(() => world.service.db.run.count({ where: { isIndexed: true } }), { timeout: 60_000 }).toBe(3);
  async function listed(filter, caller = world.owner) {
    const { items } = await listRuns.call(caller, filter);
    return items.map(({ id }) => Object.keys(ids).find((name) => ids[name] === id));
  }
  return { ...world, ids, listed };
}
const all = ["failed", "direct", "searching"];

test("each filter and search finds its runs, newest first", async () => {
  const { listed } = await threeRuns();
  const expectations = [
    [{}, all],
    [{ person: "Owner@Example.com", agent: "HELPER", model: "mock/claude-sonnet-5-6", from: "2020-01-01" }, all],
    [{ person: "other@example.com" }, []],
    [{ to: "2020-01-01" }, []],
    [{ status: "failed" }, ["failed"]],
    [{ tool: "search_files" }, ["searching"]],
    [{ finding: "empty-result" }, ["searching"]],
    [{ finding: "any" }, ["searching"]],
    [{ finding: "none" }, ["failed", "direct"]],
    [{ minUsd: 0.000001 }, ["direct", "searching"]],
    [{ minUsd: 5 }, []],
    [{ search: "muller 2041" }, ["searching"]],
    [{ search: "deliv" }, ["direct"]],
    [{ search: "倉庫" }, ["direct"]],
    [{ search: '"late delivery"' }, ["direct"]],
    [{ search: '"delivery late"' }, []],
    [{ search: "stock' & !(:*" }, ["direct"]],
    [{ search: "&|!" }, []],
  ];
  for (const [filter, names] of expectations) expect(await listed(filter), JSON.stringify(filter)).toEqual(names);
});

test("pages hold every run once, and bad filters are refused by name", async () => {
  const { owner, ids } = await threeRuns();
  const first = await listRuns.call(owner, { limit: 2 });
  expect(await listRuns.call(owner, { limit: 2, cursor: first.nextCursor })).toMatchObject({
    items: [{ id: ids.searching, prompt: "Find it", findings: ["empty-result"], requestCount: 2 }],
    nextCursor: null,
  });
  await expect(listRuns.call(owner, { finding: "stupid" })).rejects.toThrow('"finding" must be one of');
  await expect(listRuns.call(owner, { from: "yesterday" })).rejects.toThrow('"from"');
});

test("a run is listed, found and offered as a filter only to those who may read its thread", async () => {
  const { listed, newcomer, service, threadId } = await threeRuns();
  const member = await newcomer("member", { groups: ["sales"] });
  expect(await listed({ search: "stock" }, member)).toEqual([]);
  expect(await listRunChoices.call(member, {})).toEqual({ person: [], agent: [], model: [], tool: [], unreviewed: 0 });
  expect(await listed({}, await newcomer("reviewer", { role: "reviewer" }))).toEqual(all);
  await service.db.share.create({ data: { threadId, group: "sales", level: "watch" } });
  expect(await listed({}, member)).toEqual(all);
  expect(await listRunChoices.call(member, {})).toMatchObject({ agent: ["helper"], tool: ["search_files"] });
});

test("a thumb down is in the queue until it is reviewed, and again when its note changes", async () => {
  const { owner, other, ids, listed } = await threeRuns();
  const [runId, queue] = [ids.direct, () => listed({ rating: "unreviewed" }, other)];
  await rateRun.call(owner, { runId: ids.searching, thumb: "up" });
  await rateRun.call(owner, { runId, thumb: "down", note: "Wrong depot" });
  expect(await queue()).toEqual(["direct"]);
  await markReviewed.call(other, { runId });
  await rateRun.call(owner, { runId, thumb: "down", note: "Wrong depot" });
  expect(await queue()).toEqual([]);
  await rateRun.call(owner, { runId, thumb: "down", note: "And the wrong item" });
  expect(await queue()).toEqual(["direct"]);
  await rateRun.call(owner, { runId, thumb: null });
  expect(await listed({ rating: "down" })).toEqual([]);
});

test("comments are masked, only their author or an admin deletes them, and they go with their thread", async () => {
  const { owner, other, ids, mock, service, threadId } = await threeRuns();
  const runId = ids.searching;
  const { id: commentId } = await addComment.call(other, { runId, n: 2, text: `It used ${mock.apiKey}` });
  expect(JSON.stringify(await listComments.call(owner, { runId }))).not.toContain(mock.apiKey);
  await expect(deleteComment.call(owner, { runId, commentId })).rejects.toThrow("Only its author or an admin");
  await expect(addComment.call(owner, { runId, n: 3, text: "Odd" })).rejects.toThrow("no request 3");
  await deleteThread.call(owner, { threadId });
  expect([await service.db.comment.count(), await service.db.runWords.count()]).toEqual([0, 0]);
});
