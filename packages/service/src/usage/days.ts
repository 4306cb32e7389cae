import { IANAZone } from "luxon";
import { tally, tallyLock } from "../ledger/tally";
import { minuteMs } from "../ledger/windows";
import { limits } from "../limits";
import { currentOrganisation } from "../organisation/lookup";
import { exclusively, literal } from "../platform/exclusive";
import type { Service } from "../platform/service";
import { addToDaysSql } from "./rollups";

// Postgres is given offsets and never a zone's name. Its list of zones is not Node's, by which budgets tell their days:
// it may lack a name, or read one such as CET as a fixed offset.

const release = process.versions.tz ?? "";
const weekMs = 7 * 24 * 60 * minuteMs;

/** Brings the sums up to date with the charges and with the organisation's time zone, which it returns. */
export async function freshenSums(service: Service): Promise<string> {
  await tally(service);
  const { timeZone } = await currentOrganisation(service.db);
  if (await isCutBy(service, timeZone)) return timeZone;
  // A screen sends its queries side by side.
  await service.inTurn("usage days", async () => {
    if (!(await isCutBy(service, timeZone))) await recut(service, timeZone);
  });
  return timeZone;
}

/** A later release is left alone, so that processes on different versions of Node do not undo each other's work. */
async function isCutBy({ db }: Service, timeZone: string): Promise<boolean> {
  const cut = await db.usageOffset.findFirst();
  return cut ? cut.timeZone === timeZone && cut.release >= release : timeZone === "UTC";
}

async function recut({ pool }: Service, timeZone: string): Promise<void> {
  const rows = offsetsOf(timeZone).map(({ startsAt, minutes }) =>
    [new Date(startsAt).toISOString(), minutes, timeZone, release].map(literal).join(", "),
  );
  // A charge that still has its hold will be added by the next tally.
  const tallied = `(
    SELECT * FROM charges WHERE NOT EXISTS (
      SELECT FROM holds WHERE (run_id, request, stage) = (charges.run_id, charges.request, 'charged'))) AS tallied`;
  await exclusively(pool, tallyLock, [
    `SET LOCAL work_mem = ${limits.usageRecutKiB}`,
    "DELETE FROM usage_offsets",
    `INSERT INTO usage_offsets (starts_at, minutes, time_zone, release) VALUES (${rows.join("), (")})`,
    "DELETE FROM usage_days",
    addToDaysSql(tallied),
  ]);
}

/** Looks once a week for a change of offset, and then for its minute. */
function offsetsOf(timeZone: string): { startsAt: number; minutes: number }[] {
  const zone = IANAZone.create(timeZone);
  const [start, end] = [Date.UTC(limits.usageYearMin, 0), Date.UTC(limits.usageYearMax + 1, 0)];
  let minutes = zone.offset(start);
  const offsets = [{ startsAt: 0, minutes }];
  for (let week = start; week < end; week += weekMs) {
    let [before, after] = [week, week + weekMs];
    if (zone.offset(after) === minutes) continue;
    while (after - before > minuteMs) {
      const middle = before + Math.floor((after - before) / minuteMs / 2) * minuteMs;
      if (zone.offset(middle) === minutes) before = middle;
      else after = middle;
    }
    minutes = zone.offset(after);
    offsets.push({ startsAt: after, minutes });
  }
  return offsets;
}
