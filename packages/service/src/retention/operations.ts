import { z } from "zod";
import { configure } from "../config/transaction";
import { operation } from "../platform/operation";
import { idleFor } from "./expiry";
import { currentRetention, RetentionDays, RetentionEntry, storeRetention } from "./store";

const Retention = z.object({
  days: z.int().nullable().describe("Null if threads are kept until someone deletes them."),
});

export const getRetention = operation({
  access: "admin",
  input: z.void(),
  output: Retention,
  run: ({ service }) => currentRetention(service.db),
});

export const saveRetention = operation({
  access: "admin",
  input: RetentionEntry.strict(),
  output: Retention,
  run: ({ service, person }, entry) =>
    configure(service, (tx) => storeRetention(tx, person, entry).then(() => currentRetention(tx))),
});

/** What a retention of so many days would erase at once. */
export const previewRetention = operation({
  access: "admin",
  input: z.object({ days: RetentionDays }),
  run: async ({ service }, { days }) => ({ threads: await service.db.thread.count({ where: idleFor(service, days) }) }),
});
