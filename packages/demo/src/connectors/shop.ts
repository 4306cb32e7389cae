import type { ToolOutput } from "@roundtrip/harness";
import Big from "big.js";
import { z } from "zod";
import { limits } from "../limits";
import { dollars } from "../markdown";
import { type Endpoint, endpoint, type Receipt } from "./endpoint";

export const Order = z.object({
  order_id: z.string(),
  item: z.string(),
  total: z.number(),
  charges: z.array(z.number()),
  refunds: z.array(z.number()),
});
export type Order = z.output<typeof Order>;

/** Both were charged twice. One lies above the threshold of the demo's rule, and one below. */
const orders: Omit<Order, "refunds">[] = [
  { order_id: "1047", item: "Three-tier wedding cake", total: 240, charges: [240, 240] },
  { order_id: "1052", item: "Four rye loaves", total: 18, charges: [18, 18] },
];

const OrderId = z.string().max(limits.nameCharsMax).describe("The order's number, such as 1047.");

export const Refund = z.strictObject({ order_id: OrderId, amount: z.number().positive().describe("In dollars.") });
type Refund = z.output<typeof Refund>;

export const findOrder = endpoint({
  ruleName: "demo-shop.find_order",
  description: "Look up an order in the demo's shop, with its charges and refunds in dollars.",
  effect: "read",
  input: z.strictObject({ order_id: OrderId }),
  answer({ order_id }, earlier) {
    const order = orderAfter(earlier, order_id);
    return order ? { text: JSON.stringify(order), summary: `${dollars(paidOn(order))} paid` } : noSuchOrder;
  },
});

export const refund: Endpoint<Refund> = endpoint({
  ruleName: "demo-shop.refund",
  description: "Refund part or all of an order in the demo's shop. No real money moves.",
  effect: "outside",
  idempotent: true,
  input: Refund,
  answer(input, earlier) {
    const order = orderAfter(earlier, input.order_id);
    if (!order) return noSuchOrder;
    const amount = Big(input.amount);
    if (!amount.round(2).eq(amount)) return refusal("The amount must be in whole cents.");
    if (amount.gt(paidOn(order))) return refusal(`At most ${dollars(paidOn(order))} can be refunded on this order.`);
    return { text: JSON.stringify(input), summary: `Refunded ${dollars(amount)}` };
  },
});

export function paidOn({ charges, refunds }: Order): Big {
  const sum = (amounts: number[]): Big => amounts.reduce((total, amount) => total.plus(amount), Big(0));
  return sum(charges).minus(sum(refunds));
}

function orderAfter(receipts: readonly Receipt[], id: string): Order | undefined {
  const order = orders.find(({ order_id }) => order_id === id);
  const refunds = refund.accepted(receipts).filter(({ order_id }) => order_id === id);
  return order && { ...order, refunds: refunds.map(({ amount }) => amount) };
}

function refusal(text: string): ToolOutput {
  return { isError: true, text, summary: "Refused" };
}

const noSuchOrder = refusal(`There is no such order. The shop has ${orders.map((o) => o.order_id).join(" and ")}.`);
