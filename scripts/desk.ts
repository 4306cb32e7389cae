import { setTimeout as sleep } from "node:timers/promises";
import { type call, type MockAnthropic, replies, says, startMockAnthropic } from "@roundtrip/testkit";
import type { Product } from "@roundtrip/testkit/product";
import { type Api, apiOf } from "./api";

export interface Desk {
  api: Api;
  mock: MockAnthropic;
  newThread(files?: Record<string, string | Uint8Array>): Promise<string>;
  /** Has the model make one call. `ms` is from its reply to its next request: the gate, the tool and the commits. */
  act(threadId: string, block: ReturnType<typeof call>): Promise<{ result: string; ms: number }>;
}

/** An agent `clerk` with the file tools and the shell, on a mock model. */
export async function openDesk(product: Product, email: string): Promise<Desk> {
  const mock = await startMockAnthropic();
  await product.apply(
    JSON.stringify({
      users: [{ email, role: "admin" }],
      providers: [{ name: "mock", baseUrl: mock.url, apiKey: mock.apiKey, models: [{ id: "claude-sonnet-5-6" }] }],
      agents: [{ name: "clerk", model: "mock/claude-sonnet-5-6", tools: ["files", "shell"] }],
    }),
  );
  const api = await apiOf(product, email);
  return {
    ...{ api, mock },
    async newThread(files = {}) {
      const { id } = await api("/threads", "POST", '{"agent":"clerk"}');
      for (const [path, content] of Object.entries(files)) await api(`/threads/${id}/files/${path}`, "PUT", content);
      return String(id);
    },
    async act(threadId, block) {
      const times: number[] = [];
      let result = "";
      mock.respond(({ body }) => {
        result = JSON.stringify(body?.messages.at(-1));
        return times.push(performance.now()) === 1 ? replies([block]) : says("Done.");
      });
      const { runId } = await api(`/threads/${threadId}/messages`, "POST", '{"text":"Go"}');
      let run: Record<string, unknown> = { status: "queued" };
      while (run.status === "queued" || run.status === "running")
        run = await sleep(200).then(() => api(`/runs/${runId}`));
      const [start, end] = times;
      if (!start || !end || result.includes('"is_error":true'))
        throw new Error(`The call failed: ${run.message ?? result}`);
      return { result, ms: Math.round(end - start) };
    },
  };
}
