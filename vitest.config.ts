import type { PresetName } from "@roundtrip/harness/presets";
import { defineConfig } from "vitest/config";
import { isBuilt } from "./scripts/bootstrap/build.js";

declare module "vitest" {
  interface ProvidedContext {
    preset?: PresetName;
    builtPrograms?: string;
  }
}

const globalSetup = "scripts/database/test-setup.ts";

/** These change what a module keeps for the life of its process: the proxy, its imports, or the parsers that it has started. */
const needingOwnProcess = [
  "packages/service/src/{sign-in/discovery,platform/outbound-loading}.test.ts",
  "packages/tools/src/web/*.test.ts",
];
const elsewhere = ["**/node_modules/**", "**/.next/**", ...needingOwnProcess];

export default defineConfig({
  resolve: { tsconfigPaths: true },
  test: {
    // Most tests wait for another process much of the time, so even two cores keep four busy.
    maxWorkers: 4,
    // Loading and warming the code anew for each file would cost a fifth of the suite's time.
    isolate: false,
    // Projects then share the modules that one of them has compiled.
    experimental: { fsModuleCache: true },
    // These only catch a hang: no test asserts how long something takes.
    testTimeout: 60_000,
    hookTimeout: 60_000,
    expect: { poll: { timeout: 30_000, interval: 100 } },
    restoreMocks: true,
    provide: { builtPrograms: isBuilt() ? `${import.meta.dirname}/dist/programs` : undefined },
    projects: [
      {
        extends: true,
        test: { name: "unit", include: ["packages/{harness,tools,demo,testkit}/src/**/*.test.ts"], exclude: elsewhere },
      },
      { extends: true, test: { name: "isolated", include: needingOwnProcess, isolate: true } },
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
          exclude: elsewhere,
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
