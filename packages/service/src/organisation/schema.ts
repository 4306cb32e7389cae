import { z } from "zod";
import { prose, singleOrList } from "../config/fields";
import { withSuggestion } from "../config/suggest";
import { limits } from "../limits";
import { defaultOrganisation } from "./lookup";

const zoneAdvice = "The time zone must be an IANA name, such as Europe/Berlin or UTC.";

export const TimeZone = z
  .string(zoneAdvice)
  .trim()
  .max(limits.nameCharsMax, { abort: true })
  .transform((typed, context) => {
    const zone = zoneNamed(typed);
    if (zone) return zone;
    context.addIssue(withSuggestion(zoneAdvice, typed, Intl.supportedValuesOf("timeZone")));
    return z.NEVER;
  });

function zoneNamed(typed: string): string | undefined {
  // Intl also takes offsets, which know no daylight saving, and abbreviations: to it, BST is Bangladesh.
  if (!/^utc$|\//i.test(typed)) return undefined;
  try {
    const known = new Intl.DateTimeFormat("en", { timeZone: typed }).resolvedOptions().timeZone;
    // It may answer with a former name, such as Asia/Calcutta.
    return known.toLowerCase() === typed.toLowerCase() ? known : typed;
  } catch {
    return undefined;
  }
}

const weekdays = ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"];
const dayAdvice = "A working day must be mon, tue, wed, thu, fri, sat or sun, or a number from 1 (Monday) to 7.";

const Weekday = z
  .union([z.string(), z.number()], dayAdvice)
  .transform((day) => {
    const typed = String(day).trim().toLowerCase();
    return weekdays.findIndex((name, index) => [name, name.slice(0, 3), String(index + 1)].includes(typed)) + 1;
  })
  .refine((day) => day > 0, dayAdvice);

export const StandingText = prose("Instructions", limits.standingInstructionsCharsMax).trim();

export const OrganisationEntry = z.object({
  instructions: StandingText.optional().describe("For every run of every agent. If left out, they stay as they are."),
  timeZone: TimeZone.default(defaultOrganisation.timeZone),
  workingDays: singleOrList(
    z.array(Weekday).min(1, "Name at least one working day.").max(weekdays.length, "A week has seven days."),
  ).default(defaultOrganisation.workingDays),
});
