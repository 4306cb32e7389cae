// One peer, in a process of its own. It runs each list of prompts that it is sent, all at once, and then answers.
import pg from "pg";
import type { Agent, Setting } from "./peer";

const peers: Record<string, (setting: Setting) => Promise<Agent>> = {
  floor: async (setting) => (await import("./floor")).floor(setting),
  "AI SDK": async (setting) => (await import("./ai-sdk")).aiSdk(setting),
  LangGraph: async (setting) => (await import("./langgraph")).langGraph(setting),
};

const [name = "", modelUrl = ""] = process.argv.slice(2);
// As many connections as a worker of the product has, without those of its queue.
const pool = new pg.Pool({ connectionString: process.env.DATABASE_URL, max: 18, idleTimeoutMillis: 0 });
const agent = await peers[name]?.({ modelUrl, pool });
if (!agent) throw new Error(`There is no peer named ${name}`);

process.on("message", (prompts: string[]) => Promise.all(prompts.map(agent)).then(() => process.send?.("done")));
process.on("disconnect", () => process.exit());
process.send?.("ready");
