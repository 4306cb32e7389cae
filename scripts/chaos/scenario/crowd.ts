import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import type { Api } from "./api";
import type { Order, Orders } from "./orders";
import { attend } from "./person";
import type { Shop } from "./shop";

/** The people, who come with their orders when they are let in. */
export class Crowd {
  constructor(
    readonly apis: Api[],
    private readonly orders: Orders,
    private readonly shop: Shop,
    private readonly onProblem: (problem: string) => void,
  ) {}

  /** Starts `count` new orders, evenly over `spreadMs`. */
  admit(count: number, spreadMs = 0): Order[] {
    return Array.from({ length: count }, (_, index) => {
      const order = this.orders.add();
      sleep((index * spreadMs) / count)
        .then(() => attend(order, this.apiOf(order), this.shop))
        .catch((error: unknown) => this.onProblem(`order ${order.number}: ${error}`))
        .finally(() => {
          order.finished = true;
        });
      return order;
    });
  }

  apiOf({ person }: Order): Api {
    const api = this.apis[person];
    assert(api, `There is no person ${person}`);
    return api;
  }
}
