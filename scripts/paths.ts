import path from "node:path";
import { fileURLToPath } from "node:url";

const root = fileURLToPath(new URL("..", import.meta.url));

export function fromRoot(...segments: string[]): string {
  return path.join(root, ...segments);
}

export const schemaFile = fromRoot("prisma/schema.prisma");
export const migrationsDir = fromRoot("prisma/migrations");
