import { calls, says } from "@roundtrip/testkit";
import { expect, onTestFinished, test } from "vitest";
import { openWorld } from "../runs/fixture";
import { startSweeper } from "../runs/sweeper";
import { sendMessage } from "../threads/messages";
import { createThread } from "../threads/operations";
import { password, secretOf, signIn, team } from "./fixture";
import { createLink, inspectLink } from "./links";
import { getPerson, updatePerson } from "./operations";
import { createOwnToken, createToken, personByToken } from "./tokens";

const email = "bob@example.com";
const deactivateOwner = (world) => updatePerson.call(world.other, { email: "owner@example.com", active: false });
const statuses = async ({ service }) => (await service.db.run.findMany()).map(({ status }) => status);

async function startElsewhere({ owner }) {
  const { id: threadId } = await createThread.call(owner, { agent: "helper" });
  return (await sendMessage.call(owner, { threadId, text: "Go" })).runId;
}

test("deactivation ends sign-ins, tokens and links, and reactivation brings back only the password", async () => {
  const { service, ada, stranger, signedIn, isSignedIn, audited } = await team();
  const laptop = await signedIn("bob");
  const token = await createToken(service, email);
  const secret = secretOf(await createLink.call(ada, { email }));

  await updatePerson.call(ada, { email, active: false });

  await expect(signIn(service, email, password)).rejects.toThrow("has been deactivated");
  expect(await signIn(service, email, "a guess")).toBeNull();
  await expect(createToken(service, email)).rejects.toThrow("has been deactivated");
  await expect(createOwnToken.call(laptop, { name: "late" })).rejects.toThrow("has been deactivated");
  await expect(createLink.call(ada, { email })).rejects.toThrow("has been deactivated");

  await updatePerson.call(ada, { email, active: true });

  expect(await isSignedIn(laptop)).toBe(false);
  expect(await personByToken(service, token)).toBeNull();
  await expect(inspectLink.call(stranger, { secret })).rejects.toMatchObject({ code: "not_found" });
  expect(await signIn(service, email, password)).toMatchObject({ groups: ["support"] });
  expect((await audited("person.")).slice(-2)).toMatchObject([
    { action: "person.deactivated" },
    { action: "person.reactivated" },
  ]);
});

test("deactivation stops a run that streams and one that waits for approval", async () => {
  const world = await openWorld();
  await world.apply("rules: [{ name: check, tool: list_dir, effect: ask }]");
  await world.startWorker();
  world.mock.script(
    calls("list_dir", { path: "." }),
    says("A part. The rest.", { chunkChars: 8, fault: { after: 1, next: "hang" } }),
  );
  expect(await world.settled(await world.send("Go"))).toMatchObject({ status: "waiting" });
  await startElsewhere(world);
  await expect.poll(() => world.mock.requests.length).toBe(2);

  await deactivateOwner(world);

  await world.mock.requests[1].closed;
  await expect.poll(() => statuses(world)).toEqual(["stopped", "stopped"]);
  expect(await world.service.db.approval.count({ where: { status: "pending" } })).toBe(0);
});

test("a message that races with the deactivation is refused or stopped", async () => {
  const world = await openWorld();
  await world.send("Go");
  const sending = Array.from({ length: 20 }, () => startElsewhere(world).catch(({ code }) => code));
  await Promise.race(sending);

  await deactivateOwner(world);

  const accepted = (await Promise.all(sending)).filter((outcome) => outcome !== "forbidden");
  expect(await statuses(world)).toEqual(Array(accepted.length + 1).fill("stopped"));
  await expect(world.send("Too late")).rejects.toThrow("has been deactivated");
});

test("a run that waits behind someone else's in a shared thread stops too, and theirs does not", async () => {
  const world = await openWorld();
  const { service, threadId } = world;
  const guest = await world.newcomer("guest");
  await service.db.share.create({ data: { threadId, personId: guest.person.id, level: "join" } });
  const first = await world.send("Go");
  const { runId } = await sendMessage.call(guest, { threadId, text: "Me too" });

  await updatePerson.call(world.other, { email: "guest@example.com", active: false });

  expect([await world.run(first), await world.run(runId)]).toMatchObject([{ status: "queued" }, { status: "stopped" }]);
});

test("the sweeper stops the runs if the process that deactivated their person died", async () => {
  const world = await openWorld();
  await world.send("Go");
  await world.service.db.user.update({ where: { id: world.owner.person.id }, data: { deactivatedAt: new Date() } });
  const sweeper = startSweeper(world.service);
  onTestFinished(() => sweeper.close());
  await expect.poll(() => statuses(world), { timeout: 30_000 }).toEqual(["stopped"]);
});

test("a config file deactivates, except in a dry run, and reactivates only if it says so", async () => {
  const world = await openWorld();
  const status = async () => (await getPerson.call(world.other, { email: "owner@example.com" })).status;
  const file = (more) => `users: [{ email: owner@example.com, ${more} }]`;
  await world.send("Go");

  await world.apply(file("active: false"), { dryRun: true });
  expect([await status(), await statuses(world)]).toEqual(["active", ["queued"]]);
  await world.apply(file("active: false"));
  expect([await status(), await statuses(world)]).toEqual(["deactivated", ["stopped"]]);
  expect((await world.apply(file("role: member"))).changes).toEqual([]);
  await world.apply(file("active: true"));
  expect(await status()).toBe("active");
});
