import type { Connection } from "../model";
import { type Dialect, dialectOf, type PresetName } from "./presets";

export interface OpenAiConnection extends Omit<Connection, "apiKey"> {
  /** A server on the team's own machines may need none. */
  apiKey?: string;
  preset?: PresetName;
  /** In the place of the preset's. */
  dialect?: Partial<Dialect>;
}

interface Call {
  body?: string;
  signal?: AbortSignal;
  /** For the headers. What follows them is the caller's to watch. */
  timeoutMs: number;
}

export class HeadersOverdue extends Error {}

/** One HTTP call, with no retry. A redirect is not followed, since the key would go along. */
export async function callServer(connection: OpenAiConnection, url: string, call: Call): Promise<Response> {
  const { fetch: send = fetch, preset, dialect } = connection;
  const apiKey = connection.apiKey?.trim();
  const { keyHeader } = dialectOf(preset, dialect);
  const overdue = new AbortController();
  const timer = setTimeout(() => overdue.abort(new HeadersOverdue()), call.timeoutMs);
  try {
    return await send(url, {
      method: call.body === undefined ? "GET" : "POST",
      body: call.body,
      redirect: "manual",
      signal: AbortSignal.any([overdue.signal, ...(call.signal ? [call.signal] : [])]),
      headers: {
        "content-type": "application/json",
        "user-agent": "roundtrip",
        ...(apiKey && { [keyHeader]: keyHeader === "authorization" ? `Bearer ${apiKey}` : apiKey }),
      },
    });
  } catch (error) {
    throw overdue.signal.aborted ? new HeadersOverdue() : error;
  } finally {
    clearTimeout(timer);
  }
}
