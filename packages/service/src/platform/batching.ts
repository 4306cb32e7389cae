import { limits } from "../limits";

/** Answers each item, in order. An answer that is a promise does not hold up the others. */
type Answer<Owner, Item, Result> = (owner: Owner, items: Item[]) => Promise<(Result | Promise<Result>)[]>;

interface Asked<Item, Result> {
  item: Item;
  resolve(result: Result | Promise<Result>): void;
  reject(error: unknown): void;
}

/**
 * Lets many runs share one statement. An item goes at once if nothing is under way, and otherwise with all the others
 * that come meanwhile, so batches grow with the load and cost a lone run nothing. An item never joins a statement that
 * has begun, so what it reads is no older than its question.
 */
export function batched<Owner extends object, Item, Result>(
  answer: Answer<Owner, Item, Result>,
): (owner: Owner, item: Item) => Promise<Result> {
  const lines = new WeakMap<Owner, (asked: Asked<Item, Result>) => void>();
  return (owner, item) => {
    const join = lines.get(owner) ?? openLine((items: Item[]) => answer(owner, items));
    lines.set(owner, join);
    return new Promise((resolve, reject) => join({ item, resolve, reject }));
  };
}

/** For a reading that is the same for everyone. All who ask at about the same time get one answer, so none may change it. */
export function shared<Owner extends object, Result>(
  read: (owner: Owner) => Promise<Result>,
): (owner: Owner) => Promise<Result> {
  const ask = batched(async (owner: Owner, askers: null[]) => {
    const result = await read(owner);
    return askers.map(() => result);
  });
  return (owner) => ask(owner, null);
}

function openLine<Item, Result>(
  answer: (items: Item[]) => Promise<(Result | Promise<Result>)[]>,
): (asked: Asked<Item, Result>) => void {
  const waiting: Asked<Item, Result>[] = [];
  let isMoving = false;

  async function send(batch: Asked<Item, Result>[]): Promise<void> {
    try {
      const results = await answer(batch.map(({ item }) => item));
      for (const [index, { resolve }] of batch.entries()) resolve(results[index] as Result);
    } catch (error) {
      for (const { reject } of batch) reject(error);
    }
  }

  function move(): void {
    isMoving = waiting.length > 0;
    if (!isMoving) return;
    let isFollowed = false;
    function follow(): void {
      if (!isFollowed) setImmediate(move);
      isFollowed = true;
      clearTimeout(patience);
    }
    // One statement that waits for a lock, or for a connection that has died, must not stop every run.
    const patience = setTimeout(follow, limits.batchPatienceMs);
    void send(waiting.splice(0, limits.batchItemsMax)).then(follow);
  }

  return (asked) => {
    waiting.push(asked);
    if (!isMoving) setImmediate(move);
    isMoving = true;
  };
}
