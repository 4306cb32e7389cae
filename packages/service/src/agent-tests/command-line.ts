import { nameKeyOf } from "../agents/schema";
import type { Environment } from "../config/conform";
import { readConfig } from "../config/read";
import { userByEmail } from "../people/lookup";
import { ServiceError } from "../platform/errors";
import type { Caller } from "../platform/operation";
import type { Service } from "../platform/service";
import { capacityFor } from "../runs/admission";
import { listTests, type TestsReport } from "./report";
import { runTests } from "./rounds";

export interface RoundWish {
  agent: string;
  user: string;
  model?: string;
  /** A config file that defines the agent. Nothing in it is applied. */
  draft?: { bytes: Uint8Array; env: Environment };
}

/** Starts a round for a person. Returns a function that reads how it stands, as the first of the report's rounds. */
export async function startRoundAs(
  service: Service,
  { agent, user, model, draft }: RoundWish,
): Promise<() => Promise<TestsReport>> {
  const person = await userByEmail(service.db, user.trim().toLowerCase());
  const caller: Caller = { service, person };
  const entry =
    draft && readConfig(draft.bytes, draft.env).config.agents.find(({ name }) => nameKeyOf(name) === nameKeyOf(agent));
  if (draft && !entry) throw new ServiceError("invalid_input", `The draft defines no agent named "${agent}".`);
  if ((await capacityFor(service, person.id)).workers === 0) {
    throw new ServiceError(
      "unavailable",
      "No worker is running, so the tests would never start. Start Roundtrip first.",
    );
  }
  const { roundId } = await runTests.call(caller, { agent, model, draft: entry });
  return () => listTests.call(caller, { agent, upTo: roundId });
}
