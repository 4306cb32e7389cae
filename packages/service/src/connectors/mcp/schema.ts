import { workspaceLimits } from "@roundtrip/tools";
import { z } from "zod";
import { address, figure, flag, list, noRepeats, prose } from "../../config/fields";
import { limits } from "../../limits";
import { ConnectorName, Headers, TimeoutSeconds } from "../schema";

/** Whose credentials a call carries: the connector's headers alone, or also each person's token or OAuth sign-in. */
const CredentialKind = z.enum(["shared", "token", "oauth"], '"credentials" must be shared, token or oauth.');

export const McpToolName = prose("A tool's name", workspaceLimits.mcpToolNameCharsMax).min(1, "A tool needs a name.");

/** A tool that is switched on. Without these flags it counts as an action that must not be repeated. */
export const ToolChoice = z.object({ name: McpToolName, readOnly: flag("readOnly"), idempotent: flag("idempotent") });
export type ToolChoice = z.output<typeof ToolChoice>;

/** A null keeps the value that is stored under that name. */
const Environment = z
  .record(z.string(), prose("A variable", limits.headerCharsMax).nullable())
  .superRefine((env, context) => {
    if (Object.keys(env).length > limits.headersMax) {
      context.addIssue({ code: "custom", message: `A connector can have at most ${limits.headersMax} variables.` });
    }
    for (const name of Object.keys(env).filter((key) => !/^[A-Za-z_]\w{0,99}$/.test(key))) {
      const message = "A variable's name needs 1 to 100 ASCII letters, digits or underscores, such as WIKI_TOKEN.";
      context.addIssue({ code: "custom", path: [name], message });
    }
  });

const line = (subject: string): z.ZodString => prose(subject, limits.urlCharsMax).trim().min(1, `${subject} is blank.`);

const OAuthEntry = z.object({
  clientId: line("The client id").optional(),
  /** Left out, the stored one is kept while the id and the issuer stay. */
  clientSecret: line("The client secret").optional(),
  issuer: address({ example: "https://login.example.com", secretsGo: "", exact: true }).optional(),
  scope: line("The scope").optional(),
});

const settings = {
  name: ConnectorName,
  kind: z.literal("mcp").default("mcp"),
  url: address({
    example: "https://wiki.example.com/mcp",
    secretsGo: "Put credentials in a header.",
    exact: true,
  }).optional(),
  headers: Headers.optional(),
  credentials: CredentialKind.default("shared"),
  oauth: OAuthEntry.optional(),
  command: line("The command").optional(),
  args: list(prose("An argument", limits.headerCharsMax)),
  env: Environment.optional(),
  untrusted: flag("untrusted"),
  timeoutSeconds: TimeoutSeconds.default(limits.mcpTimeoutSecondsDefault),
};
type Settings = z.output<z.ZodObject<typeof settings>>;

function checkFit({ url, command, args, env, headers, credentials, oauth }: Settings, context: z.RefinementCtx): void {
  const refuseIf = (isWrong: unknown, path: string[], message: string): void => {
    if (isWrong) context.addIssue({ code: "custom", path, message });
  };
  const [headerNames, envNames] = [Object.keys(headers ?? {}), Object.keys(env ?? {})];
  refuseIf(Boolean(url) === Boolean(command), ["url"], "An MCP connector needs either a url or a command.");
  refuseIf(url && args.length > 0, ["args"], '"args" is for a command. Remove it.');
  refuseIf(url && envNames.length > 0, ["env"], '"env" is for a command. Give a server credentials in "headers".');
  refuseIf(
    command && headerNames.length > 0,
    ["headers"],
    '"headers" is for a url. Give a command credentials in "env".',
  );
  refuseIf(
    command && credentials !== "shared",
    ["credentials"],
    "Everyone shares a command's process, so its credentials are shared too.",
  );
  refuseIf(oauth && credentials !== "oauth", ["oauth"], '"oauth" needs credentials: oauth.');
  refuseIf(oauth?.clientSecret && !oauth.clientId, ["oauth", "clientId"], "A client secret needs its client id.");
  refuseIf(
    oauth?.clientSecret && !oauth.issuer,
    ["oauth", "issuer"],
    "A client secret needs its issuer, the only address that it is sent to.",
  );
  for (const name of headerNames) {
    const isPersonal = credentials !== "shared" && /^authorization$/i.test(name);
    refuseIf(isPersonal, ["headers", name], "This header carries each person's own token. Remove it.");
    refuseIf(
      /^(mcp-.+|content-type)$/i.test(name),
      ["headers", name],
      `Roundtrip sets the header ${name} itself. Remove it.`,
    );
  }
}

export const McpSettingsEntry = z.object({ ...settings, baseRevision: z.string().optional() }).superRefine(checkFit);

export const McpEntry = z
  .object({
    ...settings,
    /** Left out, every accepted tool is on. */
    tools: z
      .array(ToolChoice)
      .max(workspaceLimits.mcpToolsMax, `A connector can have at most ${figure(workspaceLimits.mcpToolsMax)} tools.`)
      .superRefine(noRepeats((tool) => tool.name))
      .optional(),
  })
  .superRefine(checkFit);
export type McpEntry = z.output<typeof McpEntry>;

/** What is stored in the clear, as it is read back. */
export const McpDefinition = z.object({
  url: z.string().optional(),
  headerNames: z.array(z.string()),
  credentials: CredentialKind,
  oauth: z.object({ clientId: z.string(), issuer: z.string(), scope: z.string() }).partial().optional(),
  command: z.string().optional(),
  args: z.array(z.string()),
  envNames: z.array(z.string()),
  untrusted: z.boolean(),
  timeoutSeconds: z.number(),
  choices: z.array(ToolChoice).optional(),
});
export type McpDefinition = z.output<typeof McpDefinition>;
