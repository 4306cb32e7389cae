import assert from "node:assert/strict";
import type { Contender } from "./contenders";
import { pathOf } from "./corpus";
import type { Stage } from "./stage";

export interface Reading {
  /** From the first message to the end of the last run. */
  ms: number;
  /** For each run and step, from the end of the reply to the last byte of the next request. */
  gapsMs: number[][];
  /** Of each run's last request. */
  transcriptBytes: number[];
}

/** Sets up `runs` runs that each read `steps` texts of their own, one a step. What it returns does them, all at once. */
export async function prepareReading(
  { model }: Stage,
  contender: Contender,
  { runs, steps }: { runs: number; steps: number },
): Promise<() => Promise<Reading>> {
  const gapsMs = Array.from({ length: runs }, (): number[] => []);
  const lastBodies: Promise<Buffer>[] = [];
  const jobs = gapsMs.map((gaps, run) => {
    const files = Array.from({ length: steps }, (_, step) => run * steps + step);
    let repliedAt = 0;
    let finish = (_body: Buffer): void => {};
    lastBodies.push(new Promise((resolve) => (finish = resolve)));
    const prompt = model.task((reply, n, body) => {
      if (n > 0) gaps.push(performance.now() - repliedAt);
      if (n < steps) reply.calls("read_file", { path: pathOf(run * steps + n) });
      else reply.says("Done.");
      if (n === steps) finish(body);
      repliedAt = performance.now();
    });
    return { prompt, files };
  });
  const start = await contender.prepare(jobs, Promise.all(lastBodies));

  return async () => {
    const startedAt = performance.now();
    await start();
    const ms = performance.now() - startedAt;
    for (const { prompt } of jobs) model.forget(prompt);
    assert(
      gapsMs.every(({ length }) => length === steps),
      `${contender.name} did not make every request once`,
    );
    const bodies = await Promise.all(lastBodies);
    for (const body of bodies) assert.equal(textsIn(body), steps, `${contender.name} did not send every text`);
    return { ms, gapsMs, transcriptBytes: bodies.map(({ length }) => length) };
  };
}

/** By length, since the product masks what looks like a key. No refusal or error is as long. */
function textsIn(body: Buffer): number {
  const { messages }: { messages: { content: string | { type: string; content?: unknown }[] }[] } = JSON.parse(
    `${body}`,
  );
  const blocks = messages.flatMap(({ content }) => (typeof content === "string" ? [] : content));
  return blocks.filter(({ type, content }) => type === "tool_result" && JSON.stringify(content).length > 2_000).length;
}
