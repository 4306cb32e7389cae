import assert from "node:assert/strict";
import { createHash } from "node:crypto";

/** Chance from a seed. Each purpose has dice of its own, so the order in which things happen changes no throw. */
export class Dice {
  private throws = 0;

  constructor(
    private readonly seed: number,
    private readonly purpose: string,
  ) {}

  /** A whole number from 0 up to, but not including, `bound`. */
  below(bound: number): number {
    this.throws += 1;
    return createHash("sha256").update(`${this.seed}/${this.purpose}/${this.throws}`).digest().readUInt32BE() % bound;
  }

  pick<T>(items: readonly T[]): T {
    const item = items[this.below(items.length)];
    assert(item !== undefined, "There is nothing to pick from");
    return item;
  }

  shuffle<T>(items: readonly T[]): T[] {
    const left = [...items];
    return items.flatMap(() => left.splice(this.below(left.length), 1));
  }
}
