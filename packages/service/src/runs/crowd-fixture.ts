import { says } from "@roundtrip/testkit";
import type { Caller } from "../platform/operation";
import { sendMessage } from "../threads/messages";
import { createThread } from "../threads/operations";
import type { World } from "./fixture";

export interface Crowd {
  /** Starts a run in a thread of its own. Its reply stays open until it is finished by that name. */
  start(caller: Caller, name: string): Promise<string>;
  /** The names of the runs whose request the provider has received, in order. */
  served: string[];
  /** The most replies that were ever open at once. */
  peak(): number;
  finish(name: string): void;
  /** Also those that are still to come. */
  finishAll(): void;
}

/** Many runs at once, whose replies end when the test says so. */
export function crowdIn({ mock }: World): Crowd {
  const served: string[] = [];
  const open = new Map<string, () => void>();
  let peak = 0;
  let holding = true;

  mock.respond(({ bytes }) => {
    const [, name = ""] = /I am (\w+)/.exec(bytes.toString()) ?? [];
    served.push(name);
    const next = new Promise<void>((resolve) => open.set(name, resolve));
    peak = Math.max(peak, open.size);
    if (!holding) setImmediate(finish, name);
    return says("Done.", { fault: { after: 1, next } });
  });

  function finish(name: string): void {
    open.get(name)?.();
    open.delete(name);
  }

  return {
    served,
    finish,
    peak: () => peak,
    async start(caller, name) {
      const { id: threadId } = await createThread.call(caller, { agent: "helper" });
      return (await sendMessage.call(caller, { threadId, text: `I am ${name}` })).runId;
    },
    finishAll() {
      holding = false;
      for (const name of open.keys()) finish(name);
    },
  };
}
