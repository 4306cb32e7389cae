import type { PresetName } from "@roundtrip/harness/presets";
import { defineConfig } from "vitest/config";

declare module "vitest" {
  interface ProvidedContext {
    preset?: PresetName;
  }
}

const globalSetup = "scripts/database/test-setup.ts";

export default defineConfig({
  resolve: { tsconfigPaths: true },
  test: {
    // Most tests wait for another process much of the time, so even two cores keep four busy.
    maxWorkers: 4,
    // These only catch a hang: no test asserts how long something takes.
    testTimeout: 60_000,
    hookTimeout: 60_000,
    expect: { poll: { timeout: 30_000 } },
    projects: [
      {
        extends: true,
        test: { name: "unit", include: ["packages/{harness,tools,demo,testkit}/src/**/*.test.ts"] },
      },
      {
        extends: true,
        // Of the servers in OpenAI's format, this one checks the most: it signs reasoning, and wants it back whole.
        test: {
          name: "loop-openai",
          include: ["packages/harness/src/{loop,context}/*.test.ts"],
          exclude: ["**/curation.test.ts"],
          provide: { preset: "openrouter" },
        },
      },
      {
        extends: true,
        test: {
          name: "service",
          include: ["{packages/service,apps/*,scripts}/**/*.test.{ts,tsx}"],
          exclude: ["**/node_modules/**", "**/.next/**"],
          globalSetup,
        },
      },
      {
        extends: true,
        test: {
          name: "service-redis",
          include: ["packages/service/src/{runs,approvals,journal}/*.test.ts"],
          globalSetup: [globalSetup, "scripts/database/test-setup-redis.ts"],
        },
      },
      {
        extends: true,
        test: { name: "product", include: ["e2e/*.test.ts"], globalSetup, testTimeout: 180_000, hookTimeout: 180_000 },
      },
    ],
  },
});
