import { once } from "node:events";
import { Agent, type IncomingMessage, request } from "node:http";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";
import type { Frame } from "@roundtrip/harness";

const agent = new Agent({ keepAlive: true, timeout: 2_000 });

/** One person at the product's HTTP API. On `node:http`, since `fetch` would take much of the cores that it measures. */
export class Client {
  constructor(
    private readonly url: string,
    private readonly token: string,
  ) {}

  async call(method: string, path: string, body?: Uint8Array | object): Promise<Record<string, unknown>> {
    const response = await this.open(method, path, body instanceof Uint8Array ? body : JSON.stringify(body));
    return JSON.parse(await text(response));
  }

  async newThread(agentName = "reader"): Promise<string> {
    return String((await this.call("POST", "/threads", { agent: agentName })).id);
  }

  /** Resolves to the run. */
  async send(threadId: string, message: string): Promise<string> {
    return String((await this.call("POST", `/threads/${threadId}/messages`, { text: message })).runId);
  }

  /** Resolves, once the stream is open, to a function that closes it. */
  async watch(threadId: string, onFrame: (frame: Frame) => void): Promise<() => void> {
    const response = await this.open("GET", `/threads/${threadId}/events`);
    const lines = createInterface({ input: response }).on("error", () => {});
    lines.on("line", (line) => line.startsWith("data:") && onFrame(JSON.parse(line.slice("data:".length))));
    return () => void response.destroy();
  }

  private async open(method: string, path: string, body?: Uint8Array | string): Promise<IncomingMessage> {
    const headers = { authorization: `Bearer ${this.token}` };
    const [response] = await once(
      request(`${this.url}/api/v1${path}`, { method, headers, agent }).end(body),
      "response",
    );
    if (response.statusCode >= 300) throw new Error(`${method} ${path}: ${await text(response)}`);
    return response;
  }
}
