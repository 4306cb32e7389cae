import { calls, says, startMockConnector } from "@roundtrip/testkit";
import { onTestFinished } from "vitest";
import { removeActionGuard } from "../rules/fixture";
import { openWorld, type World } from "../runs/fixture";

export interface ShopWorld extends World {
  /** The method and path of each request that has reached the shop. */
  reached(): string[];
  /** Looks an order up, refunds it, writes a note and answers. Returns the run. */
  refundRun(): Promise<string>;
}

export const lookUp = calls("shop__order", { id: "7" });
export const refund = calls("shop__refund", { id: "7" });

/** A world whose agent has a shop that everyone may use, and subagents. */
export async function openShopWorld(agent = ""): Promise<ShopWorld> {
  const world = await openWorld();
  await removeActionGuard(world.service);
  const shop = await startMockConnector();
  onTestFinished(() => shop.close());
  shop.respond(({ method, url }) => {
    if (url.endsWith("missing")) return { status: 404, body: {} };
    if (url.endsWith("long")) return { body: `${"line of the order\n".repeat(4_000)}The end.` };
    return { body: method === "GET" ? { total: 40 } : { refunded: true } };
  });
  const input = "{ type: object, properties: { id: { type: string } } }";
  await world.apply(`
    providers: [{ name: mock, baseUrl: "${world.mock.url}", models: [{ id: claude-sonnet-5-6 }, { id: claude-haiku-5-5 }] }]
    connectors:
      - name: shop
        kind: http
        baseUrl: ${shop.url}
        untrusted: true
        tools:
          - { name: order, description: Gets an order., method: GET, path: "/orders/{id}", input: ${input} }
          - { name: refund, description: Refunds it., method: POST, path: "/orders/{id}/refund", input: ${input} }
    rules: [{ name: shop, tool: "shop.*", effect: allow }]
    agents: [{ name: helper, model: mock/claude-sonnet-5-6, instructions: Help., tools: [files, delegate, "shop.*"], ${agent} }]`);
  return {
    ...world,
    reached: () => shop.requests.map(({ method, url }) => `${method} ${url}`),
    async refundRun() {
      world.mock.script(
        lookUp,
        refund,
        calls("write_file", { path: "note.txt", content: "Refunded." }),
        says("Refunded $40."),
      );
      return (await world.settled(await world.send("Refund order 7."))).id;
    },
  };
}
