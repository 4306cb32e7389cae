import { z } from "zod";
import type { ConnectorAnswer, ConnectorRequest, MockConnector } from "../../../packages/testkit/src/connector/server";
import { Gate } from "../gate";
import type { Order, Orders } from "./orders";

/** One outside action, as it reached the shop. */
export interface Arrival {
  order: Order;
  action: "refund" | "ship";
  /** The model's own name for the call, which does not rest on anything that the product adds. */
  reference: string;
  idempotencyKey: string | null;
  /** False if the shop lost it. */
  booked: boolean;
}

const ActionBody = z.object({ reference: z.string() });

/** The reference in a call's arguments, or in the body that they became. */
export function referenceIn(json: string): string {
  return ActionBody.parse(JSON.parse(json)).reference;
}

/** Plays the outside world. It ignores idempotency keys and only notes them, so that every repeat shows. */
export class Shop {
  readonly arrivals: Arrival[] = [];
  /** Each action passes here between its arrival and its answer. */
  readonly counter = new Gate<Arrival>();

  constructor(
    readonly mock: MockConnector,
    private readonly orders: Orders,
  ) {
    mock.respond((request) => this.respond(request));
  }

  hasBooked(order: Order, action: Arrival["action"]): boolean {
    return this.arrivals.some((arrival) => arrival.order === order && arrival.action === action && arrival.booked);
  }

  private async respond({ url, body, idempotencyKey }: ConnectorRequest): Promise<ConnectorAnswer> {
    const [, , number, action] = url.split("/");
    const order = this.orders.numbered(Number(number));
    const delayMs = order.shopDelayMs;
    if (action !== "refund" && action !== "ship") return { body: { number: order.number, status: "paid" }, delayMs };

    const reference = referenceIn(body);
    const twist = reference === `refund-${order.number}-1` ? order.twist : null;
    const arrival: Arrival = { order, action, reference, idempotencyKey, booked: twist !== "lost" };
    this.arrivals.push(arrival);
    if (twist === "lost" || twist === "unanswered") return "drop";
    await this.counter.pass(arrival);
    return { body: { booked: reference }, delayMs };
  }
}
