import type { Service } from "@roundtrip/service";

interface Held {
  roundtripService?: Promise<Service>;
  roundtripShutdown?: AbortSignal;
  /** Lets the proxy ask without loading a copy of the service for itself. */
  roundtripIsDatabaseAway?: () => Promise<boolean>;
}

/** Next loads a module once for each bundle and again on every hot reload, but a process should hold one pool. */
export const held = globalThis as Held;
