import { RunStatus } from "@roundtrip/harness";
import { z } from "zod";
import { name, noRepeats, prose } from "../config/fields";
import { limits } from "../limits";
import { Email } from "../people/schema";
import { Timetable } from "./timetable";

export const ScheduleRef = z.object({ scheduleId: z.string() });

export const ScheduleEntry = z.strictObject({
  name: name("A schedule's name"),
  agent: z.string("Name the agent."),
  prompt: prose("The prompt", limits.messageCharsMax).regex(/\S/, "The prompt is empty."),
  ...Timetable.shape,
  folders: z
    .array(
      z.strictObject({ folderId: z.string(), writable: z.boolean("writable must be true or false.").default(false) }),
    )
    .max(limits.mountsMax, `A schedule can mount ${limits.mountsMax} folders.`)
    .superRefine(noRepeats(({ folderId }) => folderId))
    .default([]),
  notify: z
    .array(Email)
    .max(limits.scheduleNotifyMax, `A schedule can notify ${limits.scheduleNotifyMax} people.`)
    .default([])
    .describe("Who is told when a run has ended. Each run's thread is shared with them to watch."),
  enabled: z.boolean("enabled must be true or false.").default(true),
});
export type ScheduleEntry = z.output<typeof ScheduleEntry>;

/** The address is kept so that a folder which is gone can still be named. */
export const StoredFolders = z.array(z.object({ folderId: z.string(), address: z.string(), writable: z.boolean() }));

export const FiringReport = z.object({
  id: z.string(),
  at: z.iso.datetime(),
  isManual: z.boolean(),
  status: z.enum([...RunStatus.options, "skipped", "refused"]).describe("Its run's, or why it has none."),
  reason: z.string().nullable(),
  message: z.string().nullable(),
  threadId: z.string().nullable(),
  runId: z.string().nullable(),
});
export type FiringReport = z.output<typeof FiringReport>;

export const ScheduleReport = z.object({
  id: z.string(),
  owner: z.string(),
  name: z.string(),
  agent: z.string(),
  prompt: z.string(),
  cron: z.string(),
  timeZone: z.string(),
  folders: StoredFolders,
  notify: z.array(z.string()),
  enabled: z.boolean(),
  nextAt: z.iso.datetime().nullable(),
  latest: FiringReport.nullable(),
});
export type ScheduleReport = z.output<typeof ScheduleReport>;
