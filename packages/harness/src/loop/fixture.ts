import assert from "node:assert/strict";
import { type MockAnthropic, type MockOpenAi, startMockAnthropic, startMockOpenAi } from "@roundtrip/testkit";
import { expect, inject, onTestFinished } from "vitest";
import type { Edit } from "../journal/edits";
import type { DraftOf, EventOf, JournalEvent } from "../journal/events";
import { type MemoryJournal, memoryJournal } from "../journal/memory";
import { anthropicModels, describeAnthropicModel } from "../providers/anthropic/catalog";
import { anthropicModel } from "../providers/anthropic/model";
import type { Model, ModelOptions } from "../providers/model";
import { openAiModel } from "../providers/openai/model";
import type { PresetName } from "../providers/openai/presets";
import type { Tool } from "../tools/tool";
import { drive, type Outcome } from "./drive";
import type { Ports, Shutdown } from "./ports";

declare module "vitest" {
  interface ProvidedContext {
    /** Set by the project that runs the loop's tests on OpenAI's format. */
    preset?: PresetName;
  }
}

export const isAnthropic = inject("preset") === undefined;

export interface TestProvider {
  mock: MockAnthropic | MockOpenAi;
  /** Both mocks serve Anthropic's models, at Anthropic's prices. */
  model(options: ModelOptions): Model;
}

const id = "claude-sonnet-5-6";

/** The test fails if the mock refuses a request. */
export async function startProvider(preset: PresetName | undefined, contextTokens?: number): Promise<TestProvider> {
  const models = Object.fromEntries(contextTokens ? [[id, { contextTokens }]] : []);
  const claudes = Object.fromEntries(anthropicModels.map((model) => [model.id, {}]));
  const mock = await (preset
    ? startMockOpenAi({ server: preset, models: { ...claudes, ...models } })
    : startMockAnthropic({ models }));
  onTestFinished(async () => {
    await mock.close();
    expect(mock.refused).toEqual([]);
  });
  const connection = { baseUrl: mock.url, apiKey: mock.apiKey };
  return {
    mock,
    model: (options) =>
      preset
        ? openAiModel({ ...options, ...describeAnthropicModel(options), ...connection, preset })
        : anthropicModel({ ...options, ...connection }),
  };
}

export interface TestThread extends TestProvider {
  journal: MemoryJournal;
  /** May be changed between runs. */
  ports: Ports;
  /** Every wait that the loop asked for. None of them takes any time. */
  waits: number[];
  /** Starts a new run with this message, and drives it. */
  ask(text: string, shutdown?: Shutdown): Promise<Outcome>;
  /** Sends a message to the latest run. */
  say(text: string): void;
  edit(edit: Edit): void;
  /** Starts a run that only compacts, and drives it. */
  compact(): Promise<Outcome>;
  /** What was written to the workspace, by path. */
  files: Map<string, string>;
  stop(): void;
  resume(): Promise<Outcome>;
  /** Answers the nth ask of the thread, from 1, and drives on. */
  decide(n: number, answer: Pick<DraftOf<"call.decided">, "decision" | "note" | "input">): Promise<Outcome>;
  events<Type extends JournalEvent["type"]>(type: Type): EventOf<Type>[];
}

/** A thread on a real adapter and a strict mock. The test fails if a request is not on record. */
export async function openThread(
  overrides: Partial<Ports> = {},
  contextTokens?: number,
  preset = inject("preset"),
): Promise<TestThread> {
  const { mock, model } = await startProvider(preset, contextTokens);
  const files = new Map<string, string>();
  const journal = memoryJournal((saved) => {
    for (const { path, content } of saved.kind === "files" ? saved.writes : [])
      files.set(path, Buffer.from(content ?? "").toString());
  });
  const waits: number[] = [];
  const ports: Ports = {
    journal,
    model: model({ id, contextTokens }),
    agent: { name: "helper", version: 1, instructions: "Help.", limits: { requests: 50, minutes: 30 } },
    tools: [tool("look", async ({ path }) => ({ text: `contents of ${path}` }))],
    rules: async () => [{ name: "all", version: 1, tool: "*", effect: "allow" }],
    clock: {
      now: () => Date.now() + waits.reduce((sum, ms) => sum + ms, 0),
      sleep: async (ms) => void waits.push(ms),
    },
    ...overrides,
  };
  onTestFinished(() => {
    expect(journal.bodies).toEqual(expect.arrayContaining(mock.requests.map(({ bytes }) => bytes.toString())));
  });

  let runs = 0;
  const latest = (): { runId: string; person: string } => ({ runId: `run-${runs}`, person: "person" });
  const say = (text: string): void => journal.post({ type: "message.added", ...latest(), text });
  const events = <Type extends JournalEvent["type"]>(type: Type): EventOf<Type>[] =>
    journal.events.filter((event): event is EventOf<Type> => event.type === type);
  return {
    mock,
    model,
    journal,
    ports,
    waits,
    files,
    say,
    edit: (edit) => journal.post({ type: "context.edited", runId: null, person: "person", edit }),
    compact() {
      runs += 1;
      journal.post({ type: "run.queued", ...latest(), purpose: "compaction" });
      return drive(ports);
    },
    ask(text, shutdown) {
      runs += 1;
      journal.post({ type: "run.queued", ...latest() });
      say(text);
      return drive(ports, shutdown);
    },
    stop: () => journal.post({ type: "run.stopping", ...latest() }),
    resume() {
      journal.post({ type: "run.resumed", ...latest() });
      return drive(ports);
    },
    decide(n, answer) {
      const ask = events("call.asked")[n - 1];
      assert(ask, `There is no ask ${n}`);
      journal.post({ type: "call.decided", ...latest(), callId: ask.callId, approvalId: ask.approvalId, ...answer });
      return drive(ports);
    },
    events,
  };
}

export function tool(name: string, run: Tool["run"], rest: Partial<Tool> = {}): Tool {
  const inputSchema = { type: "object", properties: { path: { type: "string" } } };
  return { name, description: `The ${name} tool.`, inputSchema, effect: "read", run, ...rest };
}

/** Drives until `reached`, and from then on refuses that driver's commits, as a journal does once its lease has moved on. */
export async function loseLease(thread: TestThread, reached: () => Promise<unknown>): Promise<void> {
  let fenced = false;
  thread.ports.journal = {
    ...thread.journal,
    commit: async (commit) => (fenced ? { kind: "fenced" } : thread.journal.commit(commit)),
  };
  const outcome = thread.ask("Go");
  await reached();
  fenced = true;
  thread.journal.post();
  expect(await outcome).toBe("lost");
  thread.ports.journal = thread.journal;
}

/** A promise that a test settles when it chooses. */
export function latch(): { opened: Promise<void>; open(): void } {
  let open = (): void => {};
  const opened = new Promise<void>((resolve) => {
    open = resolve;
  });
  return { opened, open };
}
