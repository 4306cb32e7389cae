import { isIPv6 } from "node:net";
import path from "node:path";
import envPaths from "env-paths";
import { z } from "zod";
import { Failure } from "./failure";
import { isRoot } from "./postgres/account";

export type Variables = Record<string, string | undefined>;

/** The variables that the command itself acts on. The service reads the rest. */
export interface Config {
  host: string;
  port: number;
  /** The public address, without a trailing slash. */
  url: string;
  dataDir: string;
  databaseUrl: string | undefined;
  /** Every variable that is set and not empty. */
  variables: Variables;
}

const portRule = "a whole number from 1 to 65535";
const urlRule = "an http or https address with no path, such as https://agents.example.com";

const Environment = z.object({
  PORT: z
    .string()
    .regex(/^\d+$/, portRule)
    .transform(Number)
    .pipe(z.number().min(1, portRule).max(65535, portRule))
    .default(3000),
  ROUNDTRIP_HOST: z
    .string()
    .refine(
      (host) => URL.canParse(httpUrl(host, 1)) && !/[/@?#[]/.test(host),
      "a host name or IP address, such as 0.0.0.0",
    )
    .default("127.0.0.1"),
  ROUNDTRIP_URL: z.string().refine(isOrigin, urlRule).optional(),
  ROUNDTRIP_DATA_DIR: z.string().optional(),
  DATABASE_URL: z
    .string()
    .regex(/^postgres(ql)?:\/\//, "an address like postgresql://USER:PASSWORD@HOST:5432/DATABASE")
    .optional(),
});

export function readConfig(environment: Variables): Config {
  // Compose files and unit files often leave a variable empty to mean "unset".
  const variables = Object.fromEntries(Object.entries(environment).filter(([, value]) => value));
  const { data, error } = Environment.safeParse(variables);
  if (error) throw new Failure(`${error.issues[0]?.path.join()} must be ${error.issues[0]?.message}.`);
  const listening = { host: data.ROUNDTRIP_HOST, port: data.PORT };
  return {
    ...listening,
    url: new URL(data.ROUNDTRIP_URL ?? localUrl(listening)).origin,
    dataDir: path.resolve(data.ROUNDTRIP_DATA_DIR ?? defaultDataDir()),
    databaseUrl: data.DATABASE_URL,
    variables,
  };
}

/** Where this machine reaches the web process. An address that means "every interface" cannot be visited. */
export function localUrl({ host, port }: Pick<Config, "host" | "port">): string {
  return httpUrl(host === "0.0.0.0" || host === "::" ? "127.0.0.1" : host, port);
}

function httpUrl(host: string, port: number): string {
  return `http://${isIPv6(host) ? `[${host}]` : host}:${port}`;
}

function isOrigin(text: string): boolean {
  if (!URL.canParse(text)) return false;
  const { protocol, origin, href } = new URL(text);
  return ["http:", "https:"].includes(protocol) && href === `${origin}/`;
}

function defaultDataDir(): string {
  // Postgres runs unprivileged, and so cannot enter root's home.
  return isRoot() ? "/var/lib/roundtrip" : envPaths("roundtrip", { suffix: "" }).data;
}
