// Run by `mockProgram`.
import { once } from "node:events";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { type MockTool, serverOf, textResult } from "./tools";

let cancellations = 0;

const tools: MockTool[] = [
  { name: "about", run: () => textResult(JSON.stringify({ pid: process.pid, env: process.env, cancellations })) },
  {
    name: "noise",
    run() {
      process.stdout.write('Loading…\n{"level":"info"}\n{broken\n');
      process.stderr.write("x".repeat(1_000_000));
      return textResult("Heard.");
    },
  },
  {
    name: "wait",
    async run({ signal, progress }) {
      await progress(0, 1);
      await once(signal, "abort");
      cancellations += 1;
      return textResult("Too late.");
    },
  },
  { name: "exit", run: () => new Promise(() => process.stderr.write("The disk is full", () => process.exit(1))) },
  {
    name: "flood",
    async run() {
      for (;;) if (!process.stdout.write("x".repeat(1_000_000))) await once(process.stdout, "drain");
    },
  },
];

process.stdout.write("A banner that is not JSON\n");
serveStdio(() => serverOf(() => tools), { legacy: "reject" });
