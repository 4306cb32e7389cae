import { EventEmitter, once } from "node:events";

export interface Arrivals<Item> {
  all: Item[];
  add(item: Item): void;
  /** The nth, counted from 1, once it has arrived. */
  received(n: number): Promise<Item>;
}

/** What a mock has been sent, so that a test can wait for it without polling. */
export function arrivals<Item>(): Arrivals<Item> {
  const all: Item[] = [];
  const events = new EventEmitter().setMaxListeners(0);
  return {
    all,
    add(item) {
      all.push(item);
      events.emit("arrival");
    },
    async received(n) {
      for (;;) {
        const item = all[n - 1];
        if (item) return item;
        await once(events, "arrival");
      }
    },
  };
}
