export interface Caught<T> {
  value: T;
  release(): void;
}

/** A place that things pass on their way, where a fault can lie in wait for one of them. */
export class Gate<T> {
  private trap: { matches(value: T): boolean; spring(caught: Caught<T>): void } | null = null;

  /** Resolves at once, unless `value` is caught. */
  pass(value: T): Promise<void> {
    const { trap } = this;
    if (!trap?.matches(value)) return Promise.resolve();
    this.trap = null;
    return new Promise((release) => trap.spring({ value, release }));
  }

  /** Holds the next value that matches. Resolves with null if `givingUp` resolves first. */
  async catch(matches: (value: T) => boolean, givingUp: Promise<unknown>): Promise<Caught<T> | null> {
    const caught = new Promise<Caught<T>>((spring) => {
      this.trap = { matches, spring };
    });
    try {
      return await Promise.race([caught, givingUp.then(() => null)]);
    } finally {
      this.trap = null;
    }
  }
}
