import { asSet, figure, GroupName } from "../config/fields";
import { limits } from "../limits";
import { Email } from "../people/schema";
import type { Role } from "../platform/generated/enums";
import { SignInRefusal } from "./refusal";
import type { Oidc } from "./schema";

export type Claims = Readonly<Record<string, unknown>>;

/** What the provider says of a person. Where its ID token and its userinfo both speak, the first counts. */
export interface Assertion {
  subject: string;
  sources: readonly Claims[];
}

/** Names may hold dots themselves, as `https://example.com/roles` does, so a dot is only a possible step down. */
function claimAt(claims: unknown, path: string): unknown {
  if (typeof claims !== "object" || claims === null) return undefined;
  const entries = Object.entries(claims);
  const exact = entries.find(([key]) => key === path);
  if (exact) return exact[1] ?? undefined;
  return entries
    .filter(([key]) => path.startsWith(`${key}.`))
    .map(([key, inner]) => claimAt(inner, path.slice(key.length + 1)))
    .find((value) => value !== undefined);
}

export function lacksClaims(claims: Claims, { groups, roles }: Oidc): boolean {
  const needed = ["email", "email_verified", groups?.claim, roles?.claim];
  return needed.some((path) => path !== undefined && claimAt(claims, path) === undefined);
}

/** A claim is one value, a list, or a map by value. Providers leave out an empty one. */
function valuesOf({ sources }: Assertion, path: string): string[] {
  const claim = sources.map((claims) => claimAt(claims, path)).find((value) => value !== undefined);
  // Taken as empty, a withheld list would lift the rules that restrict its groups.
  if (claim === undefined && sources.some((claims) => claimAt(claims._claim_names, path) !== undefined)) {
    const advice = "Have it send only the groups that are assigned to Roundtrip.";
    throw new SignInRefusal("too_many_groups", `The provider withheld "${path}", as too long for a token. ${advice}`);
  }
  const items: unknown[] = Array.isArray(claim) ? claim : claim instanceof Object ? Object.keys(claim) : [claim];
  return items.filter((item) => ["string", "number", "boolean"].includes(typeof item)).map(String);
}

/**
 * Whether tidying the text would make it another's, which the provider tells apart from it: the Kelvin sign becomes a
 * k in lower case, and a no-break space is trimmed away.
 */
function isLookalike(text: unknown): boolean {
  if (typeof text !== "string") return false;
  if (/[^\p{ASCII}]/u.test(text.replace(text.trim(), ""))) return true;
  return (text.match(/[^\p{ASCII}]/gu) ?? []).some((char) => {
    const lower = char.toLowerCase();
    return /\p{ASCII}/u.test(lower.normalize("NFC")) || (lower !== char && lower.toUpperCase() !== char);
  });
}

export function refuseLookalikeEmail({ subject, sources }: Assertion): void {
  if (!sources.some(({ email }) => isLookalike(email))) return;
  const problem = `The email of the subject ${subject} holds a character that would be taken for another.`;
  throw new SignInRefusal("no_email", `${problem} Change it at the provider.`);
}

export function emailOf({ sources }: Assertion, oidc: Oidc): { address: string; isVerified: boolean } | null {
  const addresses = sources.map(({ email }) => (isLookalike(email) ? undefined : Email.safeParse(email).data));
  const address = addresses.find((found) => found !== undefined);
  if (address === undefined) return null;
  // A source vouches only for the address that it holds itself. Entra ID has a claim of its own for this.
  const said = sources
    .filter((_, index) => addresses[index] === address)
    .flatMap((claims) => claims.email_verified ?? claims.xms_edov ?? []);
  const isVerified = said.length === 0 ? oidc.trustEmails : said.every((word) => word === true || word === "true");
  return { address, isVerified };
}

export function allowsDomainOf({ domains }: Pick<Oidc, "domains">, email: string): boolean {
  return domains.length === 0 || domains.includes(email.slice(email.indexOf("@") + 1));
}

export function requireRole(assertion: Assertion, { roles }: Oidc): void {
  if (!roles || roles.member.length === 0) return;
  const values = valuesOf(assertion, roles.claim);
  if ([...roles.admin, ...roles.reviewer, ...roles.member].some((value) => values.includes(value))) return;
  const held = values.length > 0 ? `holds only ${values.join(", ")}` : "is missing or empty";
  throw new SignInRefusal("no_role", `The claim "${roles.claim}" grants no role: it ${held}.`);
}

/** The highest role that the claim grants. Where it has no say on a role, a person who holds that role keeps it. */
export function mapRole(assertion: Assertion, { roles }: Oidc, current: Role): Role {
  if (!roles) return current;
  const values = valuesOf(assertion, roles.claim);
  const grants = (role: Role): boolean => roles[role].some((value) => values.includes(value));
  const keeps = (role: Role): boolean => role === current && roles[role].length === 0;
  return (["admin", "reviewer"] as const).find((role) => grants(role) || keeps(role)) ?? "member";
}

/** With a map, the provider decides only the groups that the map names, and the person's others stay. */
export function mapGroups(assertion: Assertion, { groups }: Oidc, current: readonly string[]): string[] {
  if (!groups) return [...current];
  const values = valuesOf(assertion, groups.claim);
  const mapped = asSet(
    groups.map.length === 0
      ? // No rule can name a group whose name is not valid, so leaving it out changes no verdict.
        values.filter((value) => !isLookalike(value)).flatMap((value) => GroupName.safeParse(value).data ?? [])
      : [
          ...current.filter((held) => !groups.map.some(({ group }) => group === held)),
          ...groups.map.filter(({ value }) => values.includes(value)).map(({ group }) => group),
        ],
  );
  if (mapped.length <= limits.listItemsMax) return mapped;
  const message = `The claim "${groups.claim}" gives over ${figure(limits.listItemsMax)} groups. Map the ones you need.`;
  throw new SignInRefusal("too_many_groups", message);
}
