import { randomBytes } from "node:crypto";
import { sha256 } from "../platform/crypto";
import { ServiceError } from "../platform/errors";
import type { Person } from "../platform/operation";
import type { Service } from "../platform/service";
import { Email, personColumns } from "./schema";

/** Only its hash is stored, so the token cannot be shown again. */
export async function createToken(service: Service, email: string): Promise<string> {
  const address = Email.safeParse(email);
  if (!address.success) throw new ServiceError("invalid_input", "Name the user by email, such as name@example.com.");
  const user = await service.db.user.findUnique({ where: { email: address.data } });
  if (!user) {
    const advice = "Check the spelling, or add them under users in a config file and apply it.";
    throw new ServiceError("not_found", `No user has the email ${address.data}. ${advice}`);
  }
  const token = `rt_${randomBytes(32).toString("base64url")}`;
  await service.db.apiToken.create({ data: { userId: user.id, sha256: sha256(token) } });
  return token;
}

export function personByToken(service: Service, token: string): Promise<Person | null> {
  return service.db.user.findFirst({ where: { tokens: { some: { sha256: sha256(token) } } }, select: personColumns });
}
