import { type Facts, judge, type Rule } from "@roundtrip/harness";

const ruleCount = 1_000;
const samples = 1_000;

const conditions: Rule["when"][] = [
  { amount: { above: 100 } },
  { currency: { oneOf: ["EUR", "GBP", "CHF"] } },
  { "customer.email": { notHost: ["example.com"] } },
  { receipt: { under: ["receipts/2024"] } },
  { note: { glob: ["*urgent*"] }, amount: { below: 10 } },
];
const effects = ["allow", "ask", "deny"] as const;

function policy(toolOf: (index: number) => string, whenOf = (index: number) => conditions[index % 5]): Rule[] {
  return Array.from({ length: ruleCount }, (_, index) => ({
    name: `rule-${index}`,
    version: 1,
    tool: toolOf(index),
    effect: effects[index % effects.length] ?? "deny",
    when: whenOf(index),
  }));
}

const refund: Facts = {
  tool: "shop.tool-0",
  input: {
    amount: 250,
    currency: "USD",
    customer: { email: "a@example.com" },
    receipt: "receipts/2025/1.pdf",
    note: "Charged twice",
  },
};
const path = "team-999/reports/march.csv";
const read: Facts = { tool: "read_file", input: { path }, files: [{ kind: "read", path }] };

const cases: [string, Rule[], Facts][] = [
  [
    "over 47 tools, 1 in 20 a pattern",
    policy((index) => (index % 20 === 19 ? "shop.*" : `shop.tool-${index % 47}`)),
    refund,
  ],
  ["all on the called tool", policy(() => refund.tool), refund],
  [
    "all on the file that is read",
    policy(
      () => "files:read",
      (index) => ({ path: { under: [`team-${index}`] } }),
    ),
    read,
  ],
];

console.log(`One verdict over ${ruleCount} rules, each with conditions; ${samples} samples`);
for (const [name, rules, facts] of cases) {
  const times = Array.from({ length: samples }, () => {
    const startedAt = performance.now();
    judge(rules, facts);
    return performance.now() - startedAt;
  }).sort((a, b) => a - b);
  const at = (share: number): string => `${times[Math.floor(samples * share)]?.toFixed(3)} ms`;
  console.log(`${name.padEnd(36)} median ${at(0.5)}   99th percentile ${at(0.99)}`);
}
