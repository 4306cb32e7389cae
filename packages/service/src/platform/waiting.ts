/** Whether `work` resolves or rejects in time. It goes on either way. */
export function settlesWithin(work: Promise<unknown>, ms: number): Promise<boolean> {
  return new Promise((resolve) => {
    // After a stall of this process, timers fire before sockets are read, and the answer may be there already.
    const timer = setTimeout(() => setImmediate(resolve, false), ms);
    const settled = (): void => {
      clearTimeout(timer);
      resolve(true);
    };
    work.then(settled, settled);
  });
}

/** Like `Promise.race`, which would leave a reaction on a long-lived promise each time round a loop. */
export function untilAborted(work: Promise<unknown>, signal: AbortSignal): Promise<unknown> {
  return new Promise((resolve, reject) => {
    if (signal.aborted) resolve(undefined);
    signal.addEventListener("abort", resolve);
    work.then(resolve, reject).finally(() => signal.removeEventListener("abort", resolve));
  });
}
