import { createHash } from "node:crypto";
import { call, calls, replies, says, startMockOpenAi, text, thinking } from "@roundtrip/testkit";
import { expect, onTestFinished, test } from "vitest";
import { filler } from "../../context/fixture";
import { emptyTrace, findingsOf, foldTrace, joinPieces } from "../../inspect";
import { openThread, tool } from "../../loop/fixture";
import { emptyThread, foldThread } from "../../views";
import { decodePiece } from "../decode";
import { listOpenAiModels } from "./discover";
import { startServer } from "./fixture";
import { openAiBaseUrl, presetAt, presetNames } from "./presets";

const thinkers = presetNames.filter((name) => !["openai", "azure", "gemini"].includes(name));

test.each(presetNames)("on %s, parallel calls run, and reasoning is shown and goes back", async (preset) => {
  const thread = await openThread({}, undefined, preset);
  const both = [call("look", { path: "a" }), call("look", '{"zebra":1,"path":"b"}')];
  thread.mock.script(replies([thinking("Both, then."), text("Looking."), ...both]), says("Done."), says("Again."));
  expect([await thread.ask("Go"), await thread.ask("More")]).toEqual(["done", "done"]);

  expect(thread.events("call.ended").map(({ text }) => text)).toEqual(["contents of a", "contents of b"]);
  const [first] = thread.events("request.replied");
  expect([first.estimated, first.usage.input > 0, first.usage.output > 0]).toEqual([undefined, true, true]);
  const thought = thinkers.includes(preset) ? "Both, then." : undefined;
  expect(first.blocks.find(({ type }) => type === "reasoning")?.text).toBe(thought);
  const { body, bytes } = thread.mock.requests[2];
  expect(body.messages[1].content.find(({ type }) => type === "thinking")?.thinking).toBe(thought);
  expect(bytes.toString()).toContain(JSON.stringify('{"zebra":1,"path":"b"}'));
  expect(bytes.toString().startsWith(thread.journal.bodies[1].slice(0, -2))).toBe(true);
});

test("Gemini gets its own signature back, also after the context has changed", async () => {
  const thread = await openThread({}, undefined, "gemini");
  thread.mock.script(calls("look"), says("Done."), says("Again."));
  await thread.ask("Go");
  thread.ports.agent.instructions = "Help briefly.";
  await thread.ask("More");
  expect(thread.journal.bodies[2]).toMatch(/"thought_signature":"sig_/);
});

test.each(["openai", "mistral"])(
  "on %s, pictures follow their results, and the inspector reads it all",
  async (server) => {
    const { model, send } = await startServer({ server });
    const content = Buffer.from("not really a picture");
    const sha256 = createHash("sha256").update(content).digest("hex");
    const context = {
      instructions: "Be brief.",
      tools: [{ name: "look", description: "Looks.", inputSchema: { type: "object" } }],
      pictures: new Map([[sha256, content]]),
      turns: [
        { role: "user", blocks: [{ type: "text", origin: "person", text: "Go" }] },
        {
          role: "assistant",
          blocks: ["aaaaaaaaa", "bbbbbbbbb"].map((id) => ({ type: "call", id, name: "look", input: "{" })),
        },
        {
          role: "user",
          blocks: [
            {
              type: "result",
              callId: "aaaaaaaaa",
              text: "A",
              isError: false,
              images: [{ sha256, mediaType: "image/png" }],
            },
            { type: "result", callId: "bbbbbbbbb", text: "No B", isError: true },
          ],
        },
      ],
    };
    expect(await send(says("Seen."), context)).toMatchObject({ ok: true });
    const { blocks } = joinPieces(
      model.prepare(context, 10).map((piece) => decodePiece(piece, (said) => said === "Go")),
    );
    expect(blocks.filter(({ text }) => text !== "Noted.")).toMatchObject([
      { kind: "tools", name: "look" },
      { kind: "instructions", text: "Be brief." },
      { kind: "message", text: "Go" },
      { kind: "call", callId: "aaaaaaaaa", name: "look", text: "{}" },
      { kind: "call", callId: "bbbbbbbbb" },
      { kind: "result", text: "A", isError: undefined },
      { kind: "result", text: "No B", isError: true },
      { kind: "note", text: expect.stringContaining("aaaaaaaaa") },
      { kind: "note", pictures: [sha256] },
    ]);
  },
);

test.each([
  ["openai", { reasoning_effort: "high" }],
  ["openrouter", { reasoning: { effort: "high" } }],
])("%s is asked for effort in its own field, but only for a model that takes it", async (server, field) => {
  const [able, unable] = [
    await startServer({ server }, { effort: "high", efforts: ["high"] }),
    await startServer({ server }, { effort: "high" }),
  ];
  await Promise.all([able.send(says("Hi")), unable.send(says("Hi"))]);
  expect(able.mock.requests[0].chat).toMatchObject(field);
  expect(unable.mock.requests[0].bytes.toString()).not.toContain("high");
});

/** The server's window is `window`, and Roundtrip takes it to be far larger. */
async function readOn(window, ...results) {
  const left = [...results];
  const thread = await openThread({ tools: [tool("look", async () => ({ text: left.shift() }))] }, window, "ollama");
  thread.ports.model = thread.model({ id: "claude-sonnet-5-6" });
  thread.mock.script(...results.map(() => calls("look")), says("Done."));
  await thread.ask("Go");
  const { events } = thread.journal;
  return {
    findings: findingsOf(foldTrace(emptyTrace("run-1"), events)).filter(({ kind }) => kind === "prompt-cut"),
    notes: foldThread(emptyThread, events).items.filter(({ kind }) => kind === "promptCut"),
  };
}

test.each([
  ["far more than it counts", 3_000, [filler(30_000)], [2]],
  ["a count that fills a usual window", 4_096, [filler(22_000), filler(100)], [2, 3]],
  ["a count that stops growing", 5_000, [filler(20_000), filler(5_000)], [3]],
])("a server that silently cuts the prompt is found out by %s", async (_, window, results, requests) => {
  const { findings, notes } = await readOn(window, ...results);
  expect(findings).toMatchObject([
    { blame: "environment", requests, evidence: expect.stringContaining("larger window") },
  ]);
  expect(notes).toMatchObject([{ tokens: window }]);
});

test.each([
  ["fits", 100_000, filler(30_000)],
  ["is mostly rules and indentation, which take few tokens", 3_000, `${"=".repeat(15_000)}${" ".repeat(15_000)}x`],
])("a prompt that %s is not called cut", async (_, window, result) => {
  expect(await readOn(window, result)).toEqual({ findings: [], notes: [] });
});

test.each([
  ["http://box:8000", undefined, "http://box:8000/v1"],
  ["http://box:8000/v1/", undefined, "http://box:8000/v1"],
  ["http://box:8000/v1/v1", undefined, "http://box:8000/v1"],
  ["http://box:8000/v1/chat/completions", undefined, "http://box:8000/v1"],
  ["https://gateway.example/openai", undefined, "https://gateway.example/openai/v1"],
  ["https://gateway.example/api/paas/v4", undefined, "https://gateway.example/api/paas/v4"],
  ["http://box:11434/api", "ollama", "http://box:11434/v1"],
  ["http://box:11434/api/chat", "ollama", "http://box:11434/v1"],
  [
    "https://generativelanguage.googleapis.com/v1beta",
    "gemini",
    "https://generativelanguage.googleapis.com/v1beta/openai",
  ],
  ["https://openrouter.ai", "openrouter", "https://openrouter.ai/api/v1"],
  [
    "https://team.openai.azure.com/openai/deployments/gpt/chat/completions",
    "azure",
    "https://team.openai.azure.com/openai/v1",
  ],
  [
    "https://generativelanguage.googleapis.com/v1beta/openai/v1",
    "gemini",
    "https://generativelanguage.googleapis.com/v1beta/openai",
  ],
])("the address %s is mended", (typed, preset, mended) => {
  expect([openAiBaseUrl(typed, preset), openAiBaseUrl(mended, preset)]).toEqual([mended, mended]);
});

test("an endpoint with no version in its path is given whole", () => {
  expect(openAiBaseUrl("https://gateway.example/inference/chat/completions")).toBe("https://gateway.example/inference");
});

test.each(["openai", "azure", "gemini", "openrouter"])(
  "listing the models of %s shows that a key is refused",
  async (preset) => {
    const { mock } = await startServer({ server: preset });
    expect(await listOpenAiModels({ baseUrl: mock.url, apiKey: "a-wrong-key", preset })).toMatchObject({
      keyRefused: true,
    });
  },
);

test("a hosted service is known by its address, and a local port is not", () => {
  const addresses = ["https://api.mistral.ai", "https://team.openai.azure.com/openai/v1", "http://127.0.0.1:8000/v1"];
  expect(addresses.map(presetAt)).toEqual(["mistral", "azure", undefined]);
});

test.each([
  ["openai", { contextTokens: null }],
  ["gemini", { contextTokens: null }],
  ["vllm", { contextTokens: 9_000 }],
  ["llama.cpp", { contextTokens: 9_000 }],
  ["mistral", { contextTokens: 9_000, vision: false, tools: true }],
  ["ollama", { contextTokens: 9_000, vision: false, tools: true }],
  [
    "openrouter",
    {
      contextTokens: 9_000,
      maxOutputTokens: 8_000,
      price: { input: 0.3, output: 1.2, cacheRead: 0.03, cacheWrite: 0.3 },
    },
  ],
])("%s lists its chat models with what it knows of them", async (preset, facts) => {
  const mock = await startMockOpenAi({
    server: preset,
    models: { gemma: { contextTokens: 9_000, vision: false }, "text-embedding": {} },
  });
  onTestFinished(() => mock.close());
  const listing = await listOpenAiModels({ baseUrl: mock.url, apiKey: mock.apiKey, preset });
  expect(listing).toMatchObject({ ok: true, models: [{ id: "gemma", ...facts }] });
});
