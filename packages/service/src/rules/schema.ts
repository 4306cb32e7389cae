import { fileSubjects, isFileRule } from "@roundtrip/harness";
import { z } from "zod";
import { AgentName } from "../agents/schema";
import { flag, Groups, list, name, prose, ToolPattern } from "../config/fields";
import { limits } from "../limits";
import { Email } from "../people/schema";
import { Effect } from "../platform/generated/enums";
import { Conditions } from "./conditions";

const fileRuleTools: readonly string[] = [...fileSubjects, "files:*"];

const Subject = ToolPattern.transform((tool) => (/^files:/i.test(tool) ? tool.toLowerCase() : tool)).refine(
  (tool) => !isFileRule({ tool }) || fileRuleTools.includes(tool),
  "A file rule is on files:read, files:write, or files:* for both.",
);

// Strict, because a misspelt key would leave a rule wider than its author meant.
const RuleFields = z.strictObject({
  name: name("A rule's name"),
  tool: Subject,
  effect: z.enum(Effect, "The effect must be allow, ask or deny."),
  reason: prose("A reason", limits.descriptionCharsMax).trim().optional(),
  groups: Groups,
  users: list(Email),
  except: z.strictObject({ groups: Groups, users: list(Email) }).prefault({}),
  agents: list(AgentName),
  when: Conditions,
  unless: Conditions,
  afterUntrusted: z.boolean('"afterUntrusted" must be true or false.').optional(),
  outside: z.boolean('"outside" must be true or false.').optional(),
  address: z.enum(["supplied", "unsupplied"], '"address" must be supplied or unsupplied.').optional(),
  onlyIfAllowed: z.boolean('"onlyIfAllowed" must be true or false.').optional(),
  approvers: Groups,
  remember: flag("remember"),
});

export const RuleEntry = RuleFields.superRefine((rule, context) => {
  const refuse = (path: string[], message: string): void => context.addIssue({ code: "custom", path, message });
  if (rule.effect !== "ask") {
    if (rule.approvers.length > 0)
      refuse(["approvers"], 'Only an ask has "approvers". Set effect: ask, or remove them.');
    if (rule.remember) refuse(["remember"], 'Only an ask has "remember". Set effect: ask, or remove it.');
    if (rule.onlyIfAllowed)
      refuse(["onlyIfAllowed"], 'Only an ask has "onlyIfAllowed". Set effect: ask, or remove it.');
  }
  if (!isFileRule(rule)) return;
  const ofTools = { outside: rule.outside, address: rule.address, onlyIfAllowed: rule.onlyIfAllowed || undefined };
  for (const [key, value] of Object.entries(ofTools)) {
    if (value !== undefined) refuse([key], `A file rule has no "${key}". Name a tool, or remove it.`);
  }
  for (const field of ["when", "unless"] as const) {
    for (const argument of Object.keys(rule[field]).filter((key) => key !== "path")) {
      refuse([field, argument], `A file rule has only the argument "path", and not "${argument}".`);
    }
    for (const [matcher, operand] of Object.entries(rule[field].path ?? {})) {
      const problem = [operand].flat().flatMap((path) => pathProblem(matcher, `${path}`) ?? [])[0];
      if (problem) refuse([field, "path", matcher], problem);
    }
  }
});
export type RuleEntry = z.output<typeof RuleEntry>;

function pathProblem(matcher: string, path: string): string | undefined {
  if (path.startsWith("/")) return "Paths are relative to the workspace. Remove the slash at the start.";
  if (!/glob$/i.test(matcher)) return undefined;
  if (path.endsWith("/")) return "No file's path ends with a slash. Add a * after it.";
  return /\?|\[.+\]/.test(path) ? "The only wildcard is *. Use it in place of ? and of square brackets." : undefined;
}
