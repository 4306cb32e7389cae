import { against } from "../rig/figures";
import { residentMb, times } from "../rig/meters";
import { keptMb } from "../rig/probes";
import { onStage, type Stage } from "../rig/stage";

const [runCount, readings, runsPerThread] = [20_000, 5, 10];

/** Whether runs leave anything behind. Each thread has a watcher, who sends its next message when a run has ended. */
export function memory(): Promise<void> {
  return onStage({}, async (stage) => {
    const rows = [];
    const runs = runCount / readings;
    for (let reading = 1; reading <= readings; reading++) {
      await times(runs / runsPerThread, 50, (n) => converse(stage, n));
      await stage.atRest();
      rows.push({
        runs: reading * runs,
        workerResident: Math.round(residentMb(stage.pids.worker)),
        webResident: Math.round(residentMb(stage.pids.web)),
        workerHeap: await keptMb(stage, "worker"),
        webHeap: await keptMb(stage, "web"),
      });
    }
    console.table(rows);
    for (const heap of ["workerHeap", "webHeap"] as const) {
      against(`${heap}, MB gained since the first reading`, (rows.at(-1)?.[heap] ?? 0) - (rows[0]?.[heap] ?? 0), {
        atMost: 10,
      });
    }
  });
}

async function converse(stage: Stage, n: number): Promise<void> {
  const person = stage.person(n);
  const threadId = await person.newThread();
  await person.call("PUT", `/threads/${threadId}/files/a.txt`, Buffer.from(`The text of ${threadId}.`));
  const prompt = stage.model.task((reply, n) =>
    n % 2 === 0 ? reply.calls("read_file", { path: "a.txt" }) : reply.says("Done."),
  );
  let ended = (): void => {};
  const unwatch = await person.watch(threadId, ({ type }) => type === "run.ended" && ended());
  for (let run = 0; run < runsPerThread; run++) {
    await Promise.all([new Promise<void>((resolve) => (ended = resolve)), person.send(threadId, prompt)]);
  }
  unwatch();
  stage.model.forget(prompt);
}
