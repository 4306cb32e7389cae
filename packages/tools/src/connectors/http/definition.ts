import type { JsonSchema } from "../json-schema";

export const httpMethods = ["GET", "POST", "PUT", "PATCH", "DELETE"] as const;

/** One tool of an HTTP connector. */
export interface Endpoint {
  name: string;
  description: string;
  method: (typeof httpMethods)[number];
  /** Follows the base address. It may have a query, and parameters in braces. */
  path: string;
  input: JsonSchema;
  /** The other system acts once for each `Idempotency-Key`, however often the request arrives. */
  idempotent: boolean;
  timeoutSeconds: number;
  /** Each is a fixed text, or one parameter in braces. They are stored in the clear, unlike the connector's. */
  headers?: Record<string, string>;
  /** The parameter that is the whole body, for one that is a list or whose keys cannot be parameters. */
  bodyParameter?: string;
  /** Parameters whose items go into the query as `ids=1,2`, and not as `ids=1&ids=2`. */
  commaLists?: string[];
}

export interface HttpConnector {
  name: string;
  /** Without a slash at its end. */
  baseUrl: string;
  headers: Readonly<Record<string, string>>;
  /** Its answers may hold text that outsiders wrote. */
  untrusted?: boolean;
}

/** The way out of the process. */
export interface Network {
  fetch: typeof fetch;
  /** Whether an error of `fetch` proves that no byte of the request reached the other system. */
  wasNeverSent(error: unknown): boolean;
}

export function isRead({ method }: Pick<Endpoint, "method">): boolean {
  return method === "GET";
}
