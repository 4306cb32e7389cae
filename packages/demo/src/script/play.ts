import { type Call, keyOf, type Result } from "../conversation";

export type Reply = { text: string; calls: Call[] };

/** Yields each round of calls, is given their results, and returns what it worked out: by default, the answer. */
export type Script<T = string> = Generator<Reply, T, Result[]>;

/** Ends a script early. Its message is the answer. */
export class CannotGoOn extends Error {}

/**
 * Runs the script from its start, feeding it the results that the request holds, until it needs one that is not
 * there or has an answer. That is how a script of several steps needs no memory between requests.
 */
export function play(script: Script, known: ReadonlyMap<string, readonly Result[]>): Reply {
  const unread = new Map([...known].map(([key, results]) => [key, [...results]]));
  try {
    let step = script.next();
    while (!step.done) {
      const results = step.value.calls.flatMap((call) => unread.get(keyOf(call))?.shift() ?? []);
      if (results.length < step.value.calls.length) return step.value;
      step = script.next(results);
    }
    return { text: step.value, calls: [] };
  } catch (error) {
    if (error instanceof CannotGoOn) return { text: error.message, calls: [] };
    throw error;
  }
}
