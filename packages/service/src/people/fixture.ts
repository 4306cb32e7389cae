import assert from "node:assert/strict";
import type { Caller, Person } from "../platform/operation";
import type { Service } from "../platform/service";
import { type Installed, installed } from "../setup/fixture";
import { authenticate, personBySignIn } from "./sign-in";

export const password = "correct horse";

/** Whom a password signs in, if anyone. */
export async function signIn(
  service: Service,
  email: string,
  password: string,
  address = "192.0.2.1",
): Promise<Person | null> {
  const signedIn = await authenticate(service, { email, password, address });
  return signedIn && personBySignIn(service, signedIn);
}

export function secretOf({ url }: { url: string }): string {
  return new URL(url).hash.slice(1);
}

interface Team extends Omit<Installed, "admin" | "member"> {
  /** The only admin, as her token would make her. */
  ada: Caller;
  /** A new sign-in of NAME@example.com. */
  signedIn(name: string): Promise<Caller>;
  isSignedIn(caller: Caller): Promise<boolean>;
  audited(actionStart: string): Promise<object[]>;
}

/** The admin Ada, and Bob of support, who has a password. */
export async function team(): Promise<Team> {
  const installation = await installed();
  const { service } = installation;
  await installation.apply(`users:
    - { email: ada@example.com, role: admin }
    - { email: bob@example.com, groups: [support], password: ${password} }`);
  return {
    ...installation,
    ada: { service, person: await service.db.user.findUniqueOrThrow({ where: { email: "ada@example.com" } }) },
    async signedIn(name) {
      const person = await signIn(service, `${name}@example.com`, password);
      assert(person);
      return { service, person };
    },
    isSignedIn: async ({ person }) => (await personBySignIn(service, { id: person.signInId ?? "" })) !== null,
    audited: (startsWith) =>
      service.db.auditEntry.findMany({ where: { action: { startsWith } }, orderBy: { id: "asc" } }),
  };
}
