import { Webhook } from "standardwebhooks";
import { expect, test } from "vitest";
import { setBudget, spend } from "../ledger/fixture";
import { openOffice, signingSecret } from "../notifications/fixture";
import { stopRun } from "../runs/operations";
import { declineAppeal, makeAppeal } from "./appeals";
import { grantTopUp } from "./operations";
import { warnOfBudgets } from "./warnings";

const cap = { budget: "cap" };
const daily = { eachUser: true, window: "day", usd: 1 };
const nearlySpent = (name) => `${name}@example.com [Roundtrip] Budget nearly spent: cap`;

async function open(budget) {
  const office = await openOffice();
  const set = (entry) => setBudget(office.service, { name: "cap", ...entry });
  office.setTime("2027-03-02T12:00Z");
  await set(budget);
  return {
    ...{ ...office, set },
    hooked: () => office.receiver.requests.map(({ body, headers }) => new Webhook(signingSecret).verify(body, headers)),
    /** Has three processes look at once, and returns the mails that this adds. */
    async look() {
      office.smtp.mails.length = 0;
      await Promise.all([1, 2, 3].map(() => warnOfBudgets(office.service)));
      await office.tend();
      return office.mailed();
    },
  };
}

test("a person is warned at 80% of their own budget, once in each window", async () => {
  const office = await open(daily);
  await spend(office.owner, { microUsd: 799_999 });
  expect(await office.look()).toEqual([]);
  await spend(office.owner, { microUsd: 1 });
  expect(await office.look()).toEqual([nearlySpent("owner")]);
  expect(office.smtp.mails[0].text).toContain("Spent: $0.80 of $1.00\nResets: 3 Mar 2027, 00:00 UTC");
  expect(office.hooked().map(({ data }) => data)).toEqual([
    {
      ...{ budget: "cap", account: `person:${office.owner.person.id}`, user: "owner@example.com", window: "day" },
      ...{ unit: "usd", limit: 1e6, spent: 800_000, endsAt: "2027-03-03T00:00:00.000Z", appeal: null },
      url: "http://127.0.0.1:3000/usage",
    },
  ]);
  expect((await office.deliveries())[0]).toMatchObject({ event: "budget.nearly_spent", about: "cap", status: "sent" });

  await spend(office.owner, { microUsd: 100_000 });
  expect(await office.look()).toEqual([]);
  office.setTime("2027-03-03T00:00Z");
  await spend(office.owner, { microUsd: 900_000 });
  expect(await office.look()).toEqual([nearlySpent("owner")]);
});

test("the admins are warned of a shared budget, and again only if it has been raised far", async () => {
  const shared = { group: "finance", window: "month" };
  const office = await open({ ...shared, tokens: 100 });
  await spend(office.fay, { input: 80 });
  expect(await office.look()).toEqual([nearlySpent("other")]);
  for (const [tokens, input, mails] of [
    [120, 20, []],
    [1_000, 700, [nearlySpent("other")]],
  ]) {
    await office.set({ ...shared, tokens });
    expect(await office.look()).toEqual([]);
    await spend(office.fay, { input });
    expect(await office.look()).toEqual(mails);
  }
});

test("a rolling window warns again only after it has fallen below half", async () => {
  const office = await open({ ...daily, window: "5h" });
  for (const [time, microUsd, count] of [
    ["12:00", 200_000, 0],
    ["13:00", 650_000, 1],
    ["17:30", 0, 0],
    ["17:40", 200_000, 0],
    ["18:30", 0, 0],
    ["18:40", 650_000, 1],
  ]) {
    office.setTime(`2027-03-02T${time}Z`);
    await spend(office.owner, { microUsd });
    expect(await office.look(), time).toHaveLength(count);
  }
});

/** A budget that is too small for one request, of which nothing is spent yet, pauses a run that is then stopped. */
async function openAfterEarlyPause(window) {
  const office = await open({ ...daily, window, usd: 0.01 });
  await office.startWorker();
  const pauseOnce = async () => {
    const runId = await office.send("Hello");
    expect(await office.settled(runId)).toMatchObject({ status: "paused", reason: "budget" });
    await warnOfBudgets(office.service);
    await stopRun.call(office.owner, { runId });
  };
  await pauseOnce();
  async function warned() {
    await warnOfBudgets(office.service);
    const mails = (await office.deliveries()).filter(({ channel }) => channel === "mail");
    return mails.map(({ event }) => event).sort();
  }
  return { ...office, pauseOnce, warned };
}

test("a pause while much was left does not silence the warnings at the real end", async () => {
  const office = await openAfterEarlyPause("month");
  await office.pauseOnce();
  expect(await office.warned()).toEqual(["budget.used_up"]);
  await spend(office.owner, { microUsd: 8_000 });
  expect(await office.warned()).toEqual(["budget.nearly_spent", "budget.used_up"]);
  await office.pauseOnce();
  expect(await office.warned()).toEqual(["budget.nearly_spent", "budget.used_up", "budget.used_up"]);
});

test("a rolling window's warning lapses after five hours, even if nothing was spent when it was given", async () => {
  const office = await openAfterEarlyPause("5h");
  office.setTime("2027-03-02T17:02Z");
  expect(await office.warned()).toEqual(["budget.used_up"]);
  await office.pauseOnce();
  expect(await office.warned()).toEqual(["budget.used_up", "budget.used_up"]);
});

test("a running worker says once that a budget has paused a run, and nobody is told of an idle budget of zero", async () => {
  const office = await open({ ...daily, usd: 0 });
  await office.startWorker();
  expect(await office.settled(await office.send("Hello"))).toMatchObject({ status: "paused", reason: "budget" });
  await expect.poll(office.mailed, { timeout: 30_000 }).toEqual(["owner@example.com [Roundtrip] Budget used up: cap"]);
  await warnOfBudgets(office.service);
  expect((await office.deliveries()).map(({ event }) => event)).toEqual(["budget.used_up", "budget.used_up"]);
});

test("the admins are told of an appeal, and its person of the answer", async () => {
  const office = await open(daily);
  const [own, fays] = [await makeAppeal.call(office.owner, cap), await makeAppeal.call(office.fay, cap)];
  expect(await office.look()).toEqual(["other@example.com [Roundtrip] More asked for: 2 appeals"]);
  expect(office.smtp.mails[0].text).toContain("Asked by: fay@example.com\nhttp://127.0.0.1:3000/admin/budgets");

  await grantTopUp.call(office.other, { ...cap, appealId: own.id, usd: 2 });
  await declineAppeal.call(office.other, { appealId: fays.id, note: "No.\r\nBcc: thief@example.com" });
  expect(await office.look()).toEqual([
    "fay@example.com [Roundtrip] Top-up declined: cap",
    "owner@example.com [Roundtrip] Topped up: cap",
  ]);
  expect(office.smtp.mails.map(({ text }) => text).join()).toMatch(/Top-up: \$2\.00.*Note: No\. {2}Bcc/s);
  expect(office.hooked().slice(2)).toMatchObject([
    { type: "appeal.granted", data: { limit: 3e6, appeal: { id: own.id, amount: 2e6 } } },
    { type: "appeal.declined", data: { appeal: { requester: "fay@example.com", decider: "other@example.com" } } },
  ]);
});

test("an appeal that has been answered is no longer sent, and nobody is mailed about their own deed", async () => {
  const office = await open(daily);
  await office.newcomer("ada", { role: "admin" });
  const { id: appealId } = await makeAppeal.call(office.other, cap);
  await grantTopUp.call(office.other, { ...cap, appealId, usd: 1 });
  expect(await office.look()).toEqual([]);
  const mails = (await office.deliveries()).filter(({ channel }) => channel === "mail");
  expect(mails).toMatchObject([{ recipient: "ada@example.com", event: "appeal.made", status: "skipped" }]);
});
