import { Agent, fetch, type RequestInit } from "undici";

const dispatcher = new Agent();

/** Not Node 20's own `fetch`, which takes a cut answer for a whole one if it says `Connection: close`. */
export async function send(url: string, init: RequestInit): Promise<Response> {
  return (await fetch(url, { ...init, dispatcher })) as Response;
}
