import { type MockOpenAi, type MockOpenAiOptions, startMockOpenAi } from "@roundtrip/testkit";
import { expect, onTestFinished } from "vitest";
import { openWorld, type World } from "../runs/fixture";

export const claude = "mock/claude-sonnet-5-6";

/** A world with a second provider, `home`, in OpenAI's format. Its `large` is for the group `research` alone. */
export async function openTwoProviders(
  agent: object = {},
  options: MockOpenAiOptions = {},
): Promise<World & { home: MockOpenAi }> {
  const world = await openWorld();
  const home = await startMockOpenAi({ server: "vllm", models: { small: {}, large: {} }, ...options });
  onTestFinished(async () => {
    await home.close();
    expect(home.refused).toEqual([]);
  });
  const models = [
    { id: "small", contextTokens: 100_000, efforts: ["low", "high"], usdPerMillionTokens: { input: 1, output: 2 } },
    { id: "large", groups: ["research"] },
  ];
  await world.apply(
    JSON.stringify({
      providers: [
        { name: "home", preset: options.server ?? "vllm", baseUrl: home.url, apiKey: home.apiKey || undefined, models },
      ],
      agents: [{ name: "helper", model: claude, models: ["home/small", "home/large"], tools: ["files"], ...agent }],
    }),
  );
  return { ...world, home };
}
