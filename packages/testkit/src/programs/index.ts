import { inject } from "vitest";

declare module "vitest" {
  interface ProvidedContext {
    builtPrograms?: string;
  }
}

/** The folder of the built helper programs, if the build is up to date. From their sources they take thrice as long to start. */
export function builtPrograms(): string | undefined {
  return inject("builtPrograms");
}
