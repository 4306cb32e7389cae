import { z } from "zod";
import { Groups, list, name, prose, ToolPattern } from "../config/fields";
import { limits } from "../limits";
import { Email } from "../people/schema";
import { Effect } from "../platform/generated/enums";

export const RuleEntry = z.object({
  name: name("A rule's name"),
  tool: ToolPattern.refine(
    (tool) => !/^files:/i.test(tool),
    "This version cannot enforce files:read or files:write. Name a tool, such as read_file or write_file.",
  ),
  effect: z.enum(Effect, "The effect must be allow, ask or deny."),
  reason: prose("A reason", limits.descriptionCharsMax).trim().optional(),
  groups: Groups,
  users: list(Email),
});
export type RuleEntry = z.output<typeof RuleEntry>;
