import type Big from "big.js";
import { findOrder, Order, paidOn, Refund, refund } from "../connectors/shop";
import { count, dollars, paragraphs, plain } from "../markdown";
import { type Answer, readAnswer } from "./answers";
import { CannotGoOn, type Script } from "./play";

/** The task "Refund a duplicate charge". */
export function* refundDuplicate(request: string): Script {
  const id = /(?<![$\d.,])\b\d{3,20}\b/.exec(request)?.[0];
  if (!id) return "I need the order's number. Try “Refund the duplicate charge on order 1047”.";

  const found = yield* lookUp(id, `I'll look up order ${id}.`);
  if (found.kind !== "done") throw new CannotGoOn(paragraphs(`I could not look up order ${id}.`, whyOf(found)));
  const order = found.value;
  const excess = excessOn(order);
  if (excess.lte(0)) return `There is nothing to refund. ${balanceOf(order)}`;

  const charged = `Order ${plain(order.order_id)} costs ${dollars(order.total)}, and ${dollars(paidOn(order))} was paid`;
  const [result] = yield {
    text: `${charged} in ${count(order.charges.length, "charge")}. I'll refund the difference, ${dollars(excess)}.`,
    calls: [{ name: refund.spec.name, input: { order_id: order.order_id, amount: excess.toNumber() } }],
  };
  const answer = readAnswer(result, Refund);
  if (answer.kind === "unknown") return yield* checkAfterSilence(order);
  if (answer.kind === "failed") return paragraphs("**Nothing was refunded.**", answer.why, balanceOf(order));

  const { order_id, amount } = answer.value;
  const after = order_id === order.order_id ? { ...order, refunds: [...order.refunds, amount] } : order;
  return paragraphs(`I refunded **${dollars(amount)}** on order ${plain(order_id)}.`, answer.remarks, balanceOf(after));
}

/** Sending the refund again could pay the customer twice, and looking cannot. */
function* checkAfterSilence(before: Order): Script {
  const found = yield* lookUp(before.order_id, "The shop did not answer, so I'll check whether the refund arrived.");
  if (found.kind !== "done") {
    return paragraphs("**I cannot tell whether the refund arrived**, so I have not sent it again.", whyOf(found));
  }
  const [arrived] = found.value.refunds.slice(before.refunds.length);
  const outcome = arrived
    ? `The shop did not answer, but the order shows that **${dollars(arrived)}** was refunded.`
    : "The shop did not answer, and **the order shows no new refund**. I have not sent it again.";
  return paragraphs(outcome, balanceOf(found.value));
}

function* lookUp(id: string, text: string): Script<Answer<Order>> {
  const [result] = yield { text, calls: [{ name: findOrder.spec.name, input: { order_id: id } }] };
  return readAnswer(result, Order);
}

function whyOf(answer: Answer<Order>): string | false {
  return answer.kind === "failed" && answer.why;
}

function excessOn(order: Order): Big {
  return paidOn(order).minus(order.total);
}

function balanceOf(order: Order): string {
  const excess = excessOn(order);
  const subject = `Order ${plain(order.order_id)}`;
  if (excess.gt(0)) return `${subject} is still overpaid by ${dollars(excess)}.`;
  if (excess.lt(0)) return `${subject} is now ${dollars(excess.abs())} short of its total.`;
  return `${subject} is paid exactly once.`;
}
