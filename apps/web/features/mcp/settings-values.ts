import { type HeaderValues, repeatedHeader, toHeaders } from "@/features/connectors/connector-values";
import { newRowId } from "@/features/connectors/parameters";
import type { Inputs } from "@/ui/trpc";
import type { McpConnector } from "./use-change";

/** The settings form's fields, as typed. */
export interface SettingsValues {
  name: string;
  transport: "http" | "stdio";
  url: string;
  headers: HeaderValues[];
  credentials: McpConnector["credentials"];
  oauth: Record<"clientId" | "clientSecret" | "issuer" | "scope", string>;
  command: string;
  /** One to a line. */
  args: string;
  env: HeaderValues[];
  untrusted: boolean;
  timeoutSeconds: string;
}

export function toValues(connector?: McpConnector): SettingsValues {
  const stored = (names: string[] = []): HeaderValues[] => names.map((name) => ({ id: newRowId(), name, value: null }));
  return {
    name: connector?.name ?? "",
    transport: connector?.command ? "stdio" : "http",
    url: connector?.url ?? "",
    headers: stored(connector?.headerNames),
    credentials: connector?.credentials ?? "shared",
    oauth: { clientId: "", clientSecret: "", issuer: "", scope: "", ...connector?.oauth },
    command: connector?.command ?? "",
    args: connector?.args.join("\n") ?? "",
    env: stored(connector?.envNames),
    untrusted: connector?.untrusted ?? true,
    timeoutSeconds: `${connector?.timeoutSeconds ?? ""}`,
  };
}

/** Only the chosen transport's fields are sent. It throws for what the server could no longer see. */
export function toInput(values: SettingsValues, baseRevision: string | undefined): Inputs["mcp"]["save"] {
  const { name, transport, url, headers, credentials, command, env, untrusted } = values;
  const repeated = repeatedHeader(transport === "http" ? headers : env);
  if (repeated) throw new Error(`${repeated.name} is listed twice. Keep one.`);
  const timeoutSeconds = values.timeoutSeconds.trim() ? Number(values.timeoutSeconds) : undefined;
  const common = { name, untrusted, timeoutSeconds, baseRevision };
  if (transport === "stdio") {
    const args = values.args.split("\n").flatMap((line) => line.trim() || []);
    return { ...common, command, args, env: toHeaders(env) };
  }
  const given = Object.entries(values.oauth).filter(([, value]) => value.trim());
  const oauth = credentials === "oauth" && given.length > 0 ? Object.fromEntries(given) : undefined;
  return { ...common, url, headers: toHeaders(headers), credentials, oauth };
}
