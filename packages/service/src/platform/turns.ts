/** Runs the work for each key one at a time, in the order in which it was asked for. */
export type Turns = <T>(key: string, work: () => Promise<T>) => Promise<T>;

export function takingTurns(): Turns {
  const last = new Map<string, Promise<unknown>>();
  return (key, work) => {
    const result = (last.get(key) ?? Promise.resolve()).then(work);
    const forget = (): void => void (last.get(key) === over && last.delete(key));
    const over: Promise<void> = result.then(forget, forget);
    last.set(key, over);
    return result;
  };
}
