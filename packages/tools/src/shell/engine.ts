import type { Member } from "../documents/document";
import { limits } from "../limits";

export const engineNames = ["bubblewrap", "just-bash"] as const;
export type EngineName = (typeof engineNames)[number];

export const workspaceRoot = "/workspace";
export const convertedRoot = "/converted";

export interface Caps {
  timeoutMs: number;
  /** Beside what the copy takes. */
  memoryBytes: number;
}

export interface Command extends Caps {
  script: string;
  /** These two by absolute paths. The files come in batches, so that few are in the worker's memory at once. */
  folders: readonly string[];
  files: AsyncIterable<Member[]>;
  filesBytes: number;
}

/** What a command left under `workspaceRoot`, by paths within it. Nothing in it has been checked. */
export interface Aftermath {
  /** May include files that are as they were. */
  written: Member[];
  gone: string[];
  /** Links, pipes and the like, which a workspace cannot hold. */
  skipped: string[];
}

export type Cap = "time" | "memory" | "processes" | "output" | "files" | "scratch" | "system folder" | "changes";

export type Outcome =
  ({ kind: "exited"; status: number; output: string } & Aftermath) | { kind: "capped"; cap: Cap; output: string };

/** Runs one command on a copy of files, with no network, none of the service's environment and none of its files. */
export interface Engine {
  name: EngineName;
  /** For the model: what it can use there. */
  programs: string;
  /** Throws if `signal` aborts, or the engine itself fails. Either way, nothing of the command is left running. */
  run(command: Command, signal: AbortSignal): Promise<Outcome>;
  /** A command may soon come. */
  prepare(): void;
  close(): void;
}

export const guestEnvironment = { HOME: "/tmp", PATH: "/usr/bin:/bin", LANG: "C.UTF-8", TZ: "UTC" };

export function textOfOutput(bytes: Uint8Array): string {
  return Buffer.from(bytes.subarray(0, limits.shellOutputBytesMax)).toString();
}
