import { storable } from "../platform/packing";
import type { Db } from "../platform/service";

/** A person, or words for what acted without one. */
export type Actor = { email: string } | "command line" | "single sign-on" | "system" | "unknown";

export interface Deed {
  /** The kind of thing and what happened to it, such as `rule.updated`. */
  action: `${string}.${string}`;
  /** Which one, by the name that people know it by. */
  subject: string;
  /** Never a password, a key, a token or a link that signs in. */
  before?: object | null;
  after?: object | null;
}

/** Pass the transaction that makes the change, so that neither is saved without the other. */
export async function audit(db: Db, actor: Actor, { action, subject, before, after }: Deed): Promise<void> {
  const name = typeof actor === "string" ? actor : actor.email;
  const [was, is] = [before, after].map((state) => (state ? JSON.stringify(state) : null));
  await db.$executeRaw`
    INSERT INTO audit_entries (actor, action, subject, before, after)
    VALUES (${name}, ${action}, ${storable(subject)}, ${was}::text::json, ${is}::text::json)`;
}
