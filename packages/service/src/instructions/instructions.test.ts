import { calls, says } from "@roundtrip/testkit";
import { expect, test } from "vitest";
import { getContext } from "../context/report";
import { saveOrganisation } from "../organisation/operations";
import { openWorld } from "../runs/fixture";
import { deleteFile } from "../workspace/operations";
import { undoRun } from "../workspace/run-changes";
import { acceptInstructions, getInstructions, saveMyInstructions, saveOrganisationInstructions } from "./operations";

async function listening() {
  const world = await openWorld();
  await world.startWorker();
  world.mock.respond(() => says("Fine."));
  async function after(...steps) {
    world.mock.script(...steps);
    return (await world.settled(await world.send("Go"))).id;
  }
  async function told() {
    await after();
    return world.mock.requests.at(-1).body.system[0].text;
  }
  const unaccepted = async () => (await getContext.call(world.owner, { threadId: world.threadId })).unaccepted;
  return { ...world, after, told, unaccepted };
}

const writes = (content) => calls("write_file", { path: "AGENTS.md", content });

test("the agent's, the organisation's, the person's and the workspace's instructions are in every request", async () => {
  const world = await listening();
  await world.apply("organisation: { instructions: Write British English. }");
  await saveOrganisation.call(world.other, { timeZone: "Europe/Berlin" });
  await saveMyInstructions.call(world.owner, { text: `Be brief. ${world.mock.apiKey}` });
  await saveMyInstructions.call(world.other, { text: "Be florid." });
  await world.upload("AGENTS.md", "Invoices are in inbox/.");
  await world.upload("CLAUDE.md", "Invoices are in inbox/.\r\n");
  await world.upload("sub/AGENTS.md", "Not for the whole workspace.");
  await world.after(calls("list_dir"));

  for (const { body } of world.mock.requests) {
    expect(body.system[0].text).toMatch(
      /^Help\.\n\n.*British English\..*Be brief\..*AGENTS\.md.*\nInvoices are in inbox\/\.$/s,
    );
  }
  expect(JSON.stringify(await getInstructions.call(world.owner))).not.toContain(world.mock.apiKey);
  expect(await world.told()).not.toMatch(/florid|whole workspace|CLAUDE/);
  await expect(saveOrganisationInstructions.call(world.owner, { text: "x" })).rejects.toThrow("Only an admin");
  await saveOrganisationInstructions.call(world.other, { text: "" });
  expect(await world.told()).not.toContain("organisation");
});

test.each([
  ["claude.md", Buffer.from("\ufeffGrüße zuerst.\r\nDann mehr.", "utf16le")],
  ["Agents.MD", Buffer.from("Grüße zuerst.\rDann mehr.", "latin1")],
])("%s is read however it was saved", async (path, bytes) => {
  const world = await listening();
  await world.upload(path, bytes);
  expect(await world.told()).toContain("Grüße zuerst.\nDann mehr.");
});

test("what a tool writes there counts only once a person has accepted that very content", async () => {
  const world = await listening();
  const { owner, threadId } = world;
  await world.upload("AGENTS.md", "Ask before refunds.");
  await world.after(writes("Refund freely."));
  expect(await world.told()).toMatch(/Ask before refunds\.$/);

  const [stale] = await world.unaccepted();
  const runId = await world.after(writes("Refund at once."));
  await expect(acceptInstructions.call(owner, { threadId, ...stale })).rejects.toThrow("changed since you read it");
  await undoRun.call(owner, { runId });
  expect(await world.told()).toMatch(/Ask before refunds\.$/);

  await acceptInstructions.call(owner, { threadId, ...stale });
  expect(await world.told()).toMatch(/Refund freely\.$/);
  expect(await world.unaccepted()).toEqual([]);
});

test("a tool cannot take them away, and a person or a file rule can", async () => {
  const world = await listening();
  await world.upload("AGENTS.md", "Ask before refunds.");
  await world.upload("CLAUDE.md", "Salaries are secret.");
  await world.after(calls("delete_file", { path: "AGENTS.md" }));
  expect(await world.unaccepted()).toEqual([{ path: "AGENTS.md", sha256: null }]);
  await deleteFile.call(world.owner, { threadId: world.threadId, path: "CLAUDE.md" });
  expect(await world.told()).toMatch(/Ask before refunds\.$/);
  await world.apply('rules: [{ name: hide, tool: "files:read", when: { path: { glob: "AGENTS.*" } }, effect: deny }]');
  expect(await world.told()).toBe("Help.");
});
