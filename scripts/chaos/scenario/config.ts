import { limits } from "../limits";

export const agent = "clerk";

export const emails = Array.from({ length: limits.people }, (_, person) => `clerk-${person + 1}@example.com`);

const order = { order_id: { type: "integer", description: "The order's number." } };
const reference = { reference: { type: "string", description: "Shown on the customer's statement." } };
const inputOf = (properties: object): object => ({ type: "object", properties, required: Object.keys(properties) });

const tools = [
  { name: "order", description: "Look an order up.", method: "GET", path: "/orders/{order_id}", input: inputOf(order) },
  {
    name: "refund",
    description: "Refund an order.",
    method: "POST",
    path: "/orders/{order_id}/refund",
    input: inputOf({ ...order, ...reference }),
  },
  {
    name: "ship",
    description: "Ship a replacement.",
    method: "POST",
    path: "/orders/{order_id}/ship",
    input: inputOf({ ...order, ...reference }),
    idempotent: true,
  },
];

/**
 * A config file, in JSON, which is YAML too. Rules allow every tool, so only an unknown outcome makes a call ask.
 * With a cap, everyone shares one budget, whose window is the rolling one so that no midnight frees it.
 */
export function configFor(
  provider: { url: string; apiKey: string },
  shop: { url: string },
  capMicroUsd?: number,
): string {
  const capped = capMicroUsd !== undefined;
  const model = { id: "claude-sonnet-5-6", ...(capped && { maxOutputTokens: limits.outputTokensMax }) };
  const { url: baseUrl, apiKey } = provider;
  const config = {
    providers: [{ name: "mock", kind: "anthropic", baseUrl, apiKey, slots: limits.providerSlots, models: [model] }],
    users: emails.map((email) => ({ email, role: "member" })),
    // A held answer must end by the fault that holds it, and not by a timeout.
    connectors: [
      { name: "shop", kind: "http", baseUrl: shop.url, tools: tools.map((tool) => ({ ...tool, timeoutSeconds: 120 })) },
    ],
    agents: [
      { name: agent, model: `mock/${model.id}`, instructions: "Look after orders.", tools: ["files", "shop.*"] },
    ],
    rules: [{ name: "shop", tool: "shop.*", effect: "allow" }],
    ...(capped && { budgets: [{ name: "shared", window: "5h", usd: capMicroUsd / 1e6 }] }),
  };
  return JSON.stringify(config, null, 2);
}
