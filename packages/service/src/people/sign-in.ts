import { z } from "zod";
import { limits } from "../limits";
import { operation, type Person } from "../platform/operation";
import type { Service } from "../platform/service";
import { verifyPassword } from "./passwords";
import { Email, personColumns } from "./schema";

export const me = operation({
  access: "member",
  input: z.void(),
  run: async ({ person }): Promise<Person> => person,
});

export async function authenticate(service: Service, email: string, password: string): Promise<Person | null> {
  const address = Email.safeParse(email);
  if (!address.success || password.length > limits.passwordCharsMax) return null;
  const user = await service.db.user.findUnique({ where: { email: address.data } });
  const isRight = await verifyPassword(password, user?.passwordHash ?? null);
  return user && isRight ? { id: user.id, email: user.email, role: user.role, groups: user.groups } : null;
}

const Id = z.guid();

export async function personById(service: Service, id: string): Promise<Person | null> {
  if (!Id.safeParse(id).success) return null;
  return service.db.user.findUnique({ where: { id }, select: personColumns });
}
