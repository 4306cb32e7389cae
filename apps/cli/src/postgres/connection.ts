import pg from "pg";
import { probeTimeoutMs } from "../limits";
import { superuser } from "./cluster";

export const loopback = "127.0.0.1";

export function embeddedUrl(password: string, port: number): string {
  return `postgresql://${superuser}:${password}@${loopback}:${port}/postgres?sslmode=disable`;
}

/** Connects and disconnects; rejects with the driver's error. */
export async function connectOnce(url: string): Promise<void> {
  const client = new pg.Client({ connectionString: url, connectionTimeoutMillis: probeTimeoutMs });
  // A server that is shutting down may also raise the error as an event, which would otherwise be fatal.
  client.on("error", () => {});
  try {
    await client.connect();
  } finally {
    await client.end();
  }
}

export function answers(url: string): Promise<boolean> {
  return connectOnce(url).then(
    () => true,
    () => false,
  );
}
