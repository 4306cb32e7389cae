import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import path from "node:path";
import {
  type Command,
  launch,
  type Product,
  type ProductOptions,
  startProduct,
  type Variables,
} from "@roundtrip/testkit/product";
import { onTestFinished } from "vitest";

export const admin = "admin@example.com";
export const adminConfig = `users: [{ email: ${admin}, role: admin }]`;

/** An empty folder for one test. Its name has spaces, so that every test checks that they do no harm. */
export async function emptyFolder(): Promise<string> {
  const folder = await mkdtemp(path.join(tmpdir(), "roundtrip data "));
  onTestFinished(() => rm(folder, { recursive: true, force: true, maxRetries: 5 }));
  return folder;
}

export async function started(options: ProductOptions = {}): Promise<Product> {
  const product = await startProduct({ dataDir: await emptyFolder(), ...options });
  onTestFinished(product.stop);
  return product;
}

export function launched(args: string[], env: Variables): Command {
  const command = launch(args, env);
  onTestFinished(async () => {
    command.child.kill("SIGTERM");
    await command.ended;
  });
  return command;
}

export async function health(url: string): Promise<number | "unreachable"> {
  return fetch(`${url}/api/health`).then(
    (response) => response.status,
    () => "unreachable",
  );
}

export async function createThread(url: string, token: string): Promise<Response> {
  const headers = { authorization: `Bearer ${token}`, "content-type": "application/json" };
  return fetch(`${url}/api/v1/threads`, { method: "POST", headers, body: JSON.stringify({ agent: "demo" }) });
}
