import type { Mount } from "@roundtrip/tools";
import type { AgentDefinition } from "../agents/lookup";
import { limits } from "../limits";
import { organisationInstructions } from "../organisation/lookup";
import type { Agent, Thread, User } from "../platform/generated/client";
import type { Service } from "../platform/service";
import { mayRead } from "../rules/policy";
import { instructionFiles, textOfVersion } from "./files";

export interface Standing {
  source: "agent" | "organisation" | "person" | "file";
  path?: string;
  text: string;
}

type Reader = Pick<User, "email" | "groups" | "instructions">;

/** What a run for this person is to be told in every request. A subagent goes by its parent's files. */
export async function standingInstructions(
  service: Service,
  thread: Thread & { agent: Agent },
  person: Reader,
  definition: AgentDefinition,
): Promise<Standing[]> {
  const [organisation, files] = await Promise.all([
    organisationInstructions(service.db),
    fromFiles(service, thread, person),
  ]);
  const all: Standing[] = [
    { source: "agent", text: definition.instructions },
    { source: "organisation", text: organisation },
    { source: "person", text: person.instructions },
    ...files,
  ];
  return all.filter(({ text }) => text.trim());
}

async function fromFiles(service: Service, thread: Thread & { agent: Agent }, person: Reader): Promise<Standing[]> {
  const files = await instructionFiles(service, thread.parentId ?? thread.id);
  if (files.length === 0) return [];
  const isReadable = await mayRead(service, person, thread.agent.name);
  const found: Standing[] = [];
  for (const { path, inForce } of files) {
    const whole = inForce && isReadable(path) && (await textOfVersion(service, inForce));
    const max = limits.standingInstructionsCharsMax;
    const text =
      whole && whole.length > max
        ? `${whole.slice(0, max).toWellFormed()}\n[The file goes on. Read it for the rest.]`
        : whole;
    // One is often a copy of the other.
    if (text && !found.some((other) => other.text === text)) found.push({ source: "file", path, text });
  }
  return found;
}

export function asOneText(standing: readonly Standing[], ...circumstances: string[]): string {
  const sections = standing.map(({ source, path, text }) => {
    if (source === "agent") return text;
    if (source === "organisation")
      return `# From the organisation\nThese come before all other instructions.\n\n${text}`;
    return `# From ${source === "person" ? "the person you work for" : `${path}, which a person put in the workspace`}\n${text}`;
  });
  return [...sections, ...circumstances].filter(Boolean).join("\n\n");
}

export function aboutMounts(mounts: readonly Mount[]): string {
  if (mounts.length === 0) return "";
  const lines = mounts.map(
    ({ path, writable, isCopy }) =>
      `\n- ${JSON.stringify(path)}, ${writable ? "writable" : "read-only"}${isCopy ? ", in this conversation only a copy" : ""}`,
  );
  return `These folders are mounted in the workspace. They outlive this conversation, and others may change them:${lines.join("")}`;
}
