import type { ActionOutcome, FileChange, Parentage, RunStatus, Subagent, Taint } from "@roundtrip/harness";

export interface Task {
  title: string;
  prompt: string;
}

/** How a run starts others, and hears from them. */
export interface Subagents {
  /** Starts one for each task, unless this call has started them before. In the order of the tasks. */
  start(parent: Parentage, tasks: readonly Task[]): Promise<SubagentState[]>;
  /** For one that has ended. The parent's workspace can then refer to the contents of its changes. */
  collect(subagent: Subagent): Promise<SubagentReport>;
}

export interface SubagentState extends Subagent {
  status: RunStatus;
  /** Why it paused or failed, as a code and for people. */
  reason: string | null;
  message: string | null;
}

export interface SubagentReport {
  answer: string | null;
  /** What it took in by its own calls. */
  taint: Taint | undefined;
  spent: { microUsd: number; tokens: number };
  /** One for each path, from the content that its copy began with. */
  changes: FileChange[];
  actions: { tool: string; outcome: ActionOutcome }[];
}
