import { fileURLToPath } from "node:url";

/** Where the parts of the product are: in `dist`, or in the sources during development. */
export interface Installation {
  migrationsDir: string;
  /** Holds what reads documents, and the just-bash engine. */
  programsDir: string;
  /** Arguments for Node. */
  web: string[];
  worker: string[];
  mode: "production" | "development";
}

export function builtInstallation(dist: URL): Installation {
  const inside = (name: string): string => fileURLToPath(new URL(name, dist));
  return {
    migrationsDir: inside("migrations"),
    programsDir: inside("programs"),
    web: ["--import", new URL("web-preload.js", dist).href, inside("web/apps/web/server.js")],
    worker: [inside("worker.js")],
    mode: "production",
  };
}
