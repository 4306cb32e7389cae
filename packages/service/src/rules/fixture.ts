import type { Facts } from "@roundtrip/harness";
import { configure } from "../config/transaction";
import type { Service } from "../platform/service";
import { type Installed, installed } from "../setup/fixture";
import { deleteRule } from "./store";

const refund = {
  type: "object",
  properties: {
    order_id: { type: "string" },
    amount: { type: "number" },
    currency: { enum: ["EUR", "USD"] },
    note: { type: "string" },
    customer: { $ref: "#/$defs/customer" },
    lines: { type: "array", items: { type: "object", properties: { count: { type: "integer" } } } },
    extra: { type: "object" },
  },
  required: ["amount"],
  $defs: { customer: { type: "object", properties: { country: { type: "string" } } } },
};

const tools = [
  { name: "refund", description: "Refund.", method: "POST", path: "/refund", input: refund },
  {
    name: "find",
    description: "Find.",
    method: "GET",
    path: "/find",
    input: { properties: { id: { type: "string" } } },
  },
];

/** For tests: a support team, its finance team and a shop that nothing ever contacts. */
export async function openTeam(rules: object[] = []): Promise<Installed> {
  const team = await installed();
  const config = {
    users: [
      { email: "sam@example.com", groups: ["support"] },
      { email: "fin@example.com", groups: ["finance"] },
      { email: "both@example.com", groups: ["finance", "support"] },
    ],
    connectors: [{ name: "shop", kind: "http", baseUrl: "http://127.0.0.1:9", tools }],
    agents: [
      { name: "support", model: "demo/demo-script", tools: ["shop.*"] },
      { name: "writer", model: "demo/demo-script", tools: ["files"], groups: ["finance"] },
    ],
    rules,
  };
  await team.apply(JSON.stringify(config));
  return team;
}

/** For tests of other reasons to ask, which would pass with any ask once their thread is tainted. */
export async function removeActionGuard(service: Service): Promise<void> {
  await configure(service, (tx) => deleteRule(tx, "system", "starter-untrusted-actions"));
}

/** Records calls of one run as the gate would have, all judged at the same moment. */
export async function recordCalls(
  { db }: Service,
  { email, agent, daysAgo = 0, rule }: { email: string; agent: string; daysAgo?: number; rule?: string },
  calls: readonly Facts[],
): Promise<void> {
  const person = { connect: { email } };
  const thread = { create: { owner: person, agent: { connect: { nameKey: agent } } } };
  const { id: runId } = await db.run.create({ data: { ordinal: 1, status: "done", person, thread } });
  const judgedAt = new Date(Date.now() - daysAgo * 86_400_000);
  await db.call.createMany({
    data: calls.map((facts, position) => ({
      ...{ runId, id: `call_${position}`, replySeq: 1, position, status: "ok" },
      ...{ tool: facts.tool, facts: JSON.stringify(facts), rule, judgedAt },
    })),
  });
}
