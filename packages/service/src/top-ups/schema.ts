import { z } from "zod";
import { BudgetName, Dollars } from "../budgets/schema";
import { BudgetStanding } from "../budgets/standing";
import { figure, prose } from "../config/fields";
import { limits } from "../limits";
import { Email } from "../people/schema";
import { AppealStatus } from "../platform/generated/enums";

const AppealId = z.guid("There is no such appeal.");

export const MeterRef = z.object({
  budget: BudgetName,
  user: z
    .union([z.guid(), Email], '"user" must be a person\'s email address or id.')
    .optional()
    .describe("An email address or an id. Needed where each person has the budget to themselves."),
});
export type MeterRef = z.output<typeof MeterRef>;

export const Grant = MeterRef.extend({
  usd: z
    .number(`"usd" must be a number of dollars above 0, up to ${figure(limits.budgetUsdMax)}.`)
    .min(1e-6, { abort: true })
    .max(limits.budgetUsdMax, { abort: true })
    .pipe(Dollars)
    .optional(),
  tokens: z
    .number(`"tokens" must be a whole number from 1 to ${figure(limits.budgetTokensMax)}.`)
    .int()
    .min(1)
    .max(limits.budgetTokensMax)
    .optional(),
  appealId: AppealId.optional().describe("Refuses the top-up if this appeal is no longer open."),
  baseLimit: z
    .int('"baseLimit" must be a whole number of micro-dollars or tokens.')
    .optional()
    .describe("Refuses the top-up if the limit is no longer this, so that a retry cannot grant twice."),
}).strict();
export type Grant = z.output<typeof Grant>;

export const Decline = z.object({
  appealId: AppealId,
  note: prose("A note", limits.appealNoteCharsMax).trim().optional(),
});

export const AppealReport = z.object({
  id: z.string(),
  budget: z.string(),
  status: z.enum(AppealStatus),
  createdAt: z.iso.datetime(),
  expiresAt: z.iso.datetime(),
  decider: z.string().nullable(),
  note: z.string().nullable(),
  amount: z.number().nullable().describe("Of the top-up that answered it, unless that was taken back."),
  againAt: z.iso.datetime().nullable().describe("After a decline, when its person may ask again. Null once they may."),
});
export type AppealReport = z.output<typeof AppealReport>;

export const OpenAppeal = z.object({
  id: z.string(),
  requester: z.string(),
  createdAt: z.iso.datetime(),
  standing: BudgetStanding,
  pausedRuns: z.number().describe("The requester's runs that this budget has paused."),
  suggested: z.number(),
});
export type OpenAppeal = z.output<typeof OpenAppeal>;

export const TopUpReport = z.object({
  id: z.string(),
  amount: z.number().describe("In micro-dollars or tokens."),
  grantedBy: z.string().nullable(),
  grantedAt: z.iso.datetime(),
  expiresAt: z.iso.datetime(),
});
export type TopUpReport = z.output<typeof TopUpReport>;

export const TopUps = z.object({
  standing: BudgetStanding,
  user: z.string().nullable().describe("Whose account it is. Null for a shared one."),
  pausedRuns: z.number(),
  needed: z.number().describe("The least with which each paused run can make its next request."),
  suggested: z.number(),
  items: z.array(TopUpReport).describe("Those in force."),
});
export type TopUps = z.output<typeof TopUps>;
