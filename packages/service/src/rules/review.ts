import type { JsonSchema } from "@roundtrip/tools";
import { z } from "zod";
import type { Remark } from "../config/remarks";
import { limits } from "../limits";
import { operation } from "../platform/operation";
import { type Argument, mergedArguments } from "./arguments";
import { readCatalog, subjectsNamedBy } from "./catalog";
import { readScene } from "./scene";
import { RuleEntry } from "./schema";
import { traitsOf } from "./traits";
import { ruleChecker } from "./warnings";

interface Finding {
  path: string[];
  message: string;
}

export interface RuleReview {
  /** The draft as it would be stored, or null if it would be refused. */
  rule: RuleEntry | null;
  problems: Finding[];
  warnings: Finding[];
}

/** What saving a draft would refuse, and what it would warn of. It stores nothing. */
export const reviewRule = operation({
  access: "admin",
  input: z.object({ draft: z.record(z.string(), z.unknown()), isNew: z.boolean() }),
  async run({ service }, { draft, isNew }): Promise<RuleReview> {
    const plain = ({ path, message }: Remark): Finding => ({ path: path.map(String), message });
    const parsed = RuleEntry.safeParse(draft);
    if (!parsed.success) return { rule: null, problems: parsed.error.issues.map(plain), warnings: [] };
    const rule = parsed.data;
    const scene = await readScene(service.db);
    if (isNew && scene.rules.some(({ name }) => name === rule.name)) {
      const message = "There is already a rule of this name. Choose another.";
      return { rule: null, problems: [{ path: ["name"], message }], warnings: [] };
    }
    return { rule, problems: [], warnings: ruleChecker(scene)(rule, "This rule").map(plain) };
  },
});

export interface ToolDescription {
  /** The tools that the pattern names. */
  tools: string[];
  arguments: Argument[];
  /** If it names one tool that can be called. */
  inputSchema: JsonSchema | null;
  /** One of them fetches a web address. */
  fetches: boolean;
}

export const describeRuleTool = operation({
  access: "admin",
  input: z.object({ pattern: z.string().trim().max(limits.toolPatternCharsMax) }),
  async run({ service }, { pattern }): Promise<ToolDescription> {
    const subjects = subjectsNamedBy(pattern, await readCatalog(service.db));
    return {
      tools: subjects.map(({ tool }) => tool),
      arguments: mergedArguments(subjects.map(({ signature }) => signature)).slice(0, limits.argumentsListedMax),
      inputSchema: (subjects.length === 1 && subjects[0]?.inert?.inputSchema) || null,
      fetches: subjects.some((subject) => traitsOf(subject).fetches),
    };
  },
});
