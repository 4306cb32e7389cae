import { z } from "zod";
import { address, asSet, figure, flag, GroupName, list, name } from "../config/fields";
import { limits } from "../limits";

export const discoveryPath = "/.well-known/openid-configuration";

function line(subject: string, charsMax: number = limits.claimCharsMax): z.ZodString {
  return z
    .string(`${subject} must be one line of 1 to ${figure(charsMax)} characters.`)
    .trim()
    .max(charsMax)
    .regex(/^[^\p{Cc}\p{Cs}]+$/u);
}

/** Some providers show the address of their discovery document in place of their issuer. */
const Issuer = address({ example: "https://id.example.com", secretsGo: "Use the provider's issuer." }).transform(
  (url) => (url.endsWith(discoveryPath) ? url.slice(0, -discoveryPath.length) : url),
);

const Scope = z
  .string("A scope is one word, such as groups. List each on its own.")
  .trim()
  .max(limits.claimCharsMax)
  .regex(/^[\x21\x23-\x5b\x5d-\x7e]+$/);

const Domain = z
  .string("A domain is what follows the @, such as example.com. List each subdomain on its own.")
  .trim()
  .toLowerCase()
  .normalize("NFC")
  .overwrite((domain) => domain.replace(/^@/, ""))
  .max(limits.emailCharsMax)
  .regex(/^[\p{L}\p{N}-]+(\.[\p{L}\p{N}-]+)*$/u);

const Claim = line("A claim's name");
const Value = line("A claim's value");

export const Connection = z.object({
  issuer: Issuer,
  clientId: line("The client ID"),
  clientSecret: line("The client secret", limits.apiKeyCharsMax).optional(),
  scopes: list(Scope).overwrite((scopes) => [
    ...new Set(["openid", ...(scopes.length > 0 ? scopes : ["email", "profile"])]),
  ]),
});
export type Connection = z.output<typeof Connection>;

const GroupMapping = z.object({
  claim: Claim,
  /** Empty: every value is a group of the same name. */
  map: list(z.object({ value: Value, group: GroupName })),
});

const RoleMapping = z
  .object({
    claim: Claim,
    admin: list(Value),
    reviewer: list(Value),
    /** Empty: anyone whom the provider lets in. */
    member: list(Value),
  })
  .refine(
    ({ admin, reviewer, member }) => admin.length + reviewer.length + member.length > 0,
    "Name the claim's values for at least one role, or take no roles from a claim.",
  );

const OidcEntry = Connection.extend({
  label: name("The button's label").default("Continue with single sign-on"),
  domains: list(Domain).overwrite(asSet),
  createAccounts: z.boolean('"createAccounts" must be true or false.').default(true),
  /** Takes an address as verified when the provider does not say either way. */
  trustEmails: flag("trustEmails"),
  groups: GroupMapping.optional(),
  roles: RoleMapping.optional(),
});

/** What is stored in the clear. */
export const Oidc = OidcEntry.omit({ clientSecret: true });
export type Oidc = z.output<typeof Oidc>;

export const SignInEntry = z.object({
  passwords: z.boolean('"passwords" must be true or false.').default(true),
  oidc: OidcEntry.optional(),
});
export type SignInEntry = z.output<typeof SignInEntry>;
