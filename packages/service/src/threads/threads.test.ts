import { says } from "@roundtrip/testkit";
import { expect, test } from "vitest";
import * as service from "../index";
import { inputFor, openWorld } from "../runs/fixture";
import { listThreads } from "./list";
import { createThread, renameThread } from "./operations";

test("every operation on a thread or a run is closed to other members", async () => {
  const world = await openWorld();
  await world.startWorker();
  await world.upload("a.txt", "x");
  world.mock.script(says("Done."));
  const runId = await world.send("Go");
  await world.settled(runId);
  const stranger = await world.newcomer("stranger");
  const events = await world.events();

  const fields = {
    threadId: world.threadId,
    runId,
    ...{ n: 1, request: 1, name: "A test", edit: { kind: "clear" } },
    callId: "c",
    happened: true,
    path: "a.txt",
    content: Buffer.from("y"),
    text: "Hi",
    title: "Mine",
    level: "join",
    ...{ index: 0, phrase: "Go", thumb: "up", commentId: "c", sha256: "0" },
  };
  const operations = Object.entries(service).filter(([, { input }]) => input?.shape?.threadId || input?.shape?.runId);
  expect(operations.length).toBeGreaterThanOrEqual(18);
  for (const [name, operation] of operations) {
    const input = inputFor(operation, fields);
    await expect(operation.call(stranger, input), name).rejects.toMatchObject({ code: "not_found" });
    await expect(
      operation.call(world.owner, inputFor(operation, { ...fields, threadId: "\0", runId: "x" })),
      name,
    ).rejects.toMatchObject({
      code: "not_found",
    });
    await expect(operation.call({ ...world.owner, person: null }, input), name).rejects.toMatchObject({
      code: "unauthorized",
    });
  }
  expect((await listThreads.call(stranger, { scope: "shared" })).items).toEqual([]);
  expect(await world.events()).toEqual(events);
});

test("a thread takes its title from its first message, unless it has one", async () => {
  const world = await openWorld();
  const title = async () => (await listThreads.call(world.owner, {})).items[0].title;
  await world.send("  Which of the meeting notes\nfrom last quarter moved the delivery to another day?");
  await world.send("Second");
  expect(await title()).toBe("Which of the meeting notes from last quarter moved the…");
  await renameThread.call(world.owner, { threadId: world.threadId, title: " Deliveries " });
  await world.send("Third");
  expect(await title()).toBe("Deliveries");
});

test("the list pages through every thread once, latest first, and a search takes its text literally", async () => {
  const world = await openWorld();
  const { owner } = world;
  const ids = [];
  for (const title of ["100% done", "100 done", "a_b", "axb"]) {
    const { id } = await createThread.call(owner, { agent: "helper" });
    await renameThread.call(owner, { threadId: id, title });
    ids.unshift(id);
  }
  await world.service.db.thread.updateMany({ data: { activeAt: new Date(0) } });
  await world.send("Latest");

  const first = await listThreads.call(owner, { limit: 3 });
  const second = await listThreads.call(owner, { limit: 3, cursor: first.nextCursor });
  expect([...first.items, ...second.items].map(({ id }) => id)).toEqual([world.threadId, ...ids]);
  expect(second.nextCursor).toBeNull();
  await expect(listThreads.call(owner, { cursor: "nonsense" })).rejects.toMatchObject({ code: "invalid_input" });
  const found = async (search) => (await listThreads.call(owner, { search })).items.map(({ title }) => title);
  expect([await found("0% D"), await found("a_b")]).toEqual([["100% done"], ["a_b"]]);
});
