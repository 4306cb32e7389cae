import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";

export const modelId = "claude-sonnet-5-6";
export const apiKey = "sk-bench-not-a-real-key";

/** Answers one request of a task. `n` counts them from 0. */
export type Script = (reply: Reply, n: number, body: Buffer) => void;

export interface InstantModel {
  url: string;
  /** Returns a prompt. Every request that holds it is answered by `script`, until `forget`. */
  task(script: Script): string;
  forget(prompt: string): void;
  close(): void;
}

const mark = "Do task ";

/**
 * A model in Anthropic's format that takes no time. It shares the cores with whoever it serves, so unlike the tests'
 * strict mock it does not parse a request.
 */
export async function startInstantModel(): Promise<InstantModel> {
  const tasks = new Map<string, { script: Script; n: number }>();
  const server = createServer({ keepAliveTimeout: 60_000 }, (request, response) => {
    const chunks: Buffer[] = [];
    request.on("data", (chunk) => chunks.push(chunk));
    request.on("end", () => {
      const body = Buffer.concat(chunks);
      const start = body.indexOf(mark);
      const task = tasks.get(body.toString("latin1", start, start + mark.length + 36));
      if (task) task.script(new Reply(response, body.length), task.n++, body);
      else response.writeHead(400).end("No such task");
    });
  });
  await once(server.listen({ port: 0, host: "127.0.0.1", backlog: 4_096 }), "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    task(script) {
      const prompt = mark + randomUUID();
      tasks.set(prompt, { script, n: 0 });
      return prompt;
    },
    forget: (prompt) => void tasks.delete(prompt),
    close: () => void server.close().closeAllConnections(),
  };
}

export class Reply {
  private isOpen = false;

  constructor(
    readonly response: ServerResponse,
    private readonly requestBytes: number,
  ) {
    response.writeHead(200, { "content-type": "text/event-stream" });
  }

  calls(name: string, input: object): void {
    const block = { type: "tool_use", id: `toolu_${randomUUID().replaceAll("-", "").slice(0, 24)}`, name, input: {} };
    const json = delta({ type: "input_json_delta", partial_json: JSON.stringify(input) });
    this.response.end(this.opening(block) + json + closing("tool_use"));
  }

  /** Sends some text, and leaves the reply open. */
  streams(text: string): void {
    this.response.write(this.opening({ type: "text", text: "" }) + delta({ type: "text_delta", text }));
  }

  says(text: string): void {
    const opening = this.opening({ type: "text", text: "" });
    this.response.end(opening + delta({ type: "text_delta", text }) + closing("end_turn"));
  }

  private opening(block: object): string {
    if (this.isOpen) return "";
    this.isOpen = true;
    const usage = { input_tokens: Math.ceil(this.requestBytes / 4), output_tokens: 1 };
    const message = {
      id: `msg_${randomUUID()}`,
      type: "message",
      role: "assistant",
      model: modelId,
      content: [],
      usage,
    };
    return frame("message_start", { message }) + frame("content_block_start", { index: 0, content_block: block });
  }
}

function delta(fields: object): string {
  return frame("content_block_delta", { index: 0, delta: fields });
}

function closing(reason: string): string {
  const end = { delta: { stop_reason: reason, stop_sequence: null }, usage: { output_tokens: 30 } };
  return frame("content_block_stop", { index: 0 }) + frame("message_delta", end) + frame("message_stop", {});
}

function frame(type: string, fields: object): string {
  return `event: ${type}\ndata: ${JSON.stringify({ type, ...fields })}\n\n`;
}
