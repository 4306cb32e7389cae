// Run by `mockProgram`.
import { once } from "node:events";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { type MockTool, serverOf, textResult } from "./tools";

let cancellations = 0;

async function flood(text: string): Promise<never> {
  for (;;) if (!process.stdout.write(text.repeat(100_000))) await once(process.stdout, "drain");
}

const tools: MockTool[] = [
  { name: "about", run: () => textResult(JSON.stringify({ pid: process.pid, env: process.env, cancellations })) },
  {
    name: "noise",
    run() {
      process.stdout.write('Loading…\n{"level":"info"}\n{broken\n');
      process.stderr.write("x".repeat(200_000));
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
  { name: "flood", run: () => flood("x") },
  { name: "chatter", run: () => flood("{level: info}\n") },
];

// As a server with a database connection does, it outlives its input.
if (process.env.LINGER) setTimeout(() => {}, 600_000);
process.stdout.write("A banner that is not JSON\n");
serveStdio(() => serverOf(() => tools), { legacy: "reject" });
