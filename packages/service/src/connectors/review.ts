import { ruleNameOf } from "@roundtrip/tools";
import { z } from "zod";
import { FieldError, list } from "../config/fields";
import type { Remark } from "../config/remarks";
import { operation } from "../platform/operation";
import type { Service } from "../platform/service";
import { allRules } from "../rules/lookup";
import { completeHeaders } from "./headers";
import { findHttpConnector } from "./lookup";
import { rulesOfTool, type ToolRules } from "./rules";
import { ConnectorEntry, ToolEntry } from "./schema";
import { headerWarnings, toolWarnings } from "./warnings";

/** What saving a draft would refuse, and what `apply` would warn of, each with the field that it is about. */
export interface Review {
  problems: { path: string[]; message: string }[];
  warnings: { path: string[]; message: string }[];
}

const Connection = ConnectorEntry.pick({ name: true, baseUrl: true, headers: true });

function reviewOf(problems: readonly Remark[], warnings: readonly Remark[]): Review {
  const plain = ({ path, message }: Remark): Review["problems"][number] => ({ path: path.map(String), message });
  return { problems: problems.map(plain), warnings: warnings.map(plain) };
}

/** Reviews all of a draft but its tools, of which it takes the names and finds the rules. It stores nothing. */
export const reviewConnector = operation({
  access: "admin",
  input: z.object({
    name: z.string(),
    baseUrl: z.string(),
    headers: z.record(z.string(), z.string().nullable()),
    toolNames: list(z.string()),
  }),
  async run({ service }, draft): Promise<Review & { tools: ToolRules[] }> {
    const parsed = Connection.safeParse(draft);
    const problems = parsed.success ? await keptHeaderProblems(service, parsed.data) : parsed.error.issues;
    const rules = await allRules(service.db);
    const tools = draft.toolNames.map((tool) => rulesOfTool(rules, ruleNameOf(draft.name.trim(), tool.trim())));
    return { ...reviewOf(problems, headerWarnings(draft.headers)), tools };
  },
});

async function keptHeaderProblems({ db, settings }: Service, draft: z.output<typeof Connection>): Promise<Remark[]> {
  const stored = await findHttpConnector(db, draft.name);
  return Object.entries(draft.headers ?? {}).flatMap(([name, value]) => {
    try {
      completeHeaders(settings.secret, { baseUrl: draft.baseUrl, headers: { [name]: value } }, stored);
      return [];
    } catch (error) {
      if (error instanceof FieldError) return [error];
      throw error;
    }
  });
}

/** One tool at a time, because compiling every schema of a large connector at each keystroke would stall the server. */
export const reviewConnectorTool = operation({
  access: "admin",
  input: z.looseObject({ description: z.string(), path: z.string(), input: z.unknown() }),
  async run(_, draft): Promise<Review> {
    const { data, error } = ToolEntry.safeParse(draft);
    const input = ToolEntry.shape.input.safeParse(draft.input).data ?? {};
    return reviewOf(
      error?.issues ?? [],
      toolWarnings({ ...data, description: draft.description.trim(), path: draft.path, input }),
    );
  },
});
