import { z } from "zod";
import { findAgent, noSuchAgent } from "../agents/lookup";
import { ServiceError } from "../platform/errors";
import type { Agent } from "../platform/generated/client";
import type { Caller, Person } from "../platform/operation";
import { readsEveryThread } from "../threads/standing";

export const AgentRef = z.object({ agent: z.string().describe("The agent's name.") });

/** A test holds a copy of someone's thread, so tests are for those who may read every thread. */
export function requireTester(person: Person): void {
  if (!readsEveryThread(person))
    throw new ServiceError("forbidden", "Only reviewers and admins can work with an agent's tests.");
}

export async function testedAgent({ service, person }: Caller, name: string): Promise<Agent> {
  requireTester(person);
  const agent = await findAgent(service.db, name);
  if (!agent || agent.removedAt) throw noSuchAgent();
  return agent;
}
