// What a step costs the database, counted and not timed. The benchmarks say what that comes to.
import { createHash } from "node:crypto";
import { drive } from "@roundtrip/harness";
import { calls, says } from "@roundtrip/testkit";
import { expect, test } from "vitest";
import { takeLease } from "../journal/lease";
import { leasedJournal } from "../journal/leased-journal";
import { openLedger } from "../ledger/world-fixture";
import { portsFor } from "./ports";

const page = (n) => createHash("shake256", { outputLength: 1820 }).update(`${n}`).digest("hex").replace(/.{8}/g, "$& ");

/** Records each statement that goes to Postgres from now on. */
function tap({ pool, stepPool }) {
  const statements = [];
  const tapped = new WeakSet();
  function onAcquire(client) {
    if (tapped.has(client)) return;
    tapped.add(client);
    const query = client.query.bind(client);
    client.query = (statement, ...rest) => {
      const values = statement.values ?? (Array.isArray(rest[0]) ? rest[0] : []);
      const sent = [statement.name ? "" : (statement.text ?? statement), ...values];
      const bytes = sent.reduce((sum, value) => sum + (Buffer.isBuffer(value) ? value : `${value}`).length, 0);
      statements.push({
        name: statement.name?.split(" ")[0] ?? /EXECUTE (\w+)/.exec(statement)?.[1] ?? "other",
        bytes,
      });
      return query(statement, ...rest);
    };
  }
  for (const each of [pool, stepPool]) each.on("acquire", onAcquire);
  return statements;
}

test("a step that reads 4 KB under a policy and a budget takes nine statements, and no more bytes as the run grows", async () => {
  const world = await openLedger({ window: "month", usd: 1_000 });
  const { service, mock, threadId } = world;
  for (let n = 0; n < 40; n++) await world.upload(`${n}.txt`, page(n));
  const runId = await world.send("Read them all");
  const lease = await takeLease(service, threadId);
  const ports = await portsFor(service, await service.db.run.findUnique({ where: { id: runId } }), lease);

  const statements = tap(service);
  const steps = [];
  mock.respond(() => {
    const n = steps.push(statements.splice(0).filter(({ name }) => name !== "publish"));
    return n > 40 ? says("Done.") : calls("read_file", { path: `${n - 1}.txt` });
  });
  expect(await drive({ ...ports, journal: leasedJournal(service, lease) })).toBe("done");

  // The middle one of ten, since a step that stalls for a second also saves a checkpoint.
  const typical = (from, measure) => steps.slice(from, from + 10).sort((a, b) => measure(a) - measure(b))[5];
  const bytesOf = (step) => step.reduce((sum, { bytes }) => sum + bytes, 0);
  expect(typical(31, ({ length }) => length).map(({ name }) => name)).toEqual([
    ...["policies", "commit", "find-files", "read-blobs"],
    ...["paces", "payers", "standings", "hold_if_all_fit", "commit"],
  ]);
  const [early, late] = [5, 31].map((from) => bytesOf(typical(from, bytesOf)));
  expect(late).toBeLessThan(13_000);
  expect(late - early).toBeLessThan(200);
});
