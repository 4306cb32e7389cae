import { expect, test } from "vitest";
import { emailOf, mapGroups, mapRole } from "./claims";
import { Oidc } from "./schema";

const oidc = (settings = {}) => Oidc.parse({ issuer: "https://id.example.com", clientId: "roundtrip", ...settings });
const said = (...sources) => ({ subject: "ada", sources });

test.each([
  ["groups", { groups: "Ops" }],
  ["groups", { groups: ["ops", "", null, { nested: 1 }] }],
  ["realm_access.roles", { realm_access: { roles: ["ops"] } }],
  ["https://example.com/teams", { "https://example.com/teams": ["ops"] }],
  ["resource_access.app.example.roles", { resource_access: { "app.example": { roles: ["ops"] } } }],
  ["urn:project:roles", { "urn:project:roles": { ops: { tenant: "example" } } }],
])("groups are read from %s in %j", (claim, claims) => {
  expect(mapGroups(said({}, claims), oidc({ groups: { claim } }), ["old"])).toEqual(["ops"]);
});

test("a map decides the groups that it names, and leaves the others", () => {
  const map = [
    { value: "cn=fin", group: "finance" },
    { value: "cn=ops", group: "ops" },
  ];
  const mapped = mapGroups(said({ groups: ["cn=fin", "x"] }), oidc({ groups: { claim: "groups", map } }), [
    "ops",
    "own",
  ]);
  expect(mapped).toEqual(["finance", "own"]);
});

test("a list of groups that the provider withheld is not taken as empty", () => {
  const withheld = said({ _claim_names: { groups: "src1" } });
  expect(() => mapGroups(withheld, oidc({ groups: { claim: "groups" } }), ["contractors"])).toThrow("withheld");
});

test.each([
  [{ admin: ["a"], reviewer: ["r"] }, ["r", "a"], "member", "admin"],
  [{ admin: ["a"], reviewer: ["r"] }, ["r"], "admin", "reviewer"],
  [{ admin: ["a"], reviewer: ["r"] }, ["A"], "reviewer", "member"],
  [{ admin: ["a"] }, [], "reviewer", "reviewer"],
  [{ member: ["m"] }, ["m"], "admin", "admin"],
])("under %j, the values %j make a %s a %s", (roles, values, current, role) => {
  expect(mapRole(said({ values }), oidc({ roles: { claim: "values", ...roles } }), current)).toBe(role);
});

test.each([
  [[{ email: "a@example.com", email_verified: "true" }], true],
  [[{ email: "a@example.com", xms_edov: true }], true],
  [[{ email: "a@example.com" }, { email: "a@example.com", email_verified: true }], true],
  [[{ email: "a@example.com" }, { email: "b@example.com", email_verified: true }], false],
  [[{ email_verified: true }, { email: "a@example.com" }], false],
])("an address is verified only by a source that holds it: %j", (sources, isVerified) => {
  expect(emailOf(said(...sources), oidc())).toEqual({ address: "a@example.com", isVerified });
});

test.each(["\u212Aate", "\u0130da", "a\u1FEF", "\u00A0kate", "\uFEFFkate", "\u212Bsa"])(
  "%j is not taken for the address or the group that it would be tidied into",
  (name) => {
    const assertion = said({ email: `${name}@example.com`, email_verified: true, groups: [name] });
    expect(emailOf(assertion, oidc())).toBeNull();
    expect(mapGroups(assertion, oidc({ groups: { claim: "groups" } }), [])).toEqual([]);
  },
);

test.each([
  [" Kate", "kate"],
  ["\u00C5sa", "\u00E5sa"],
  ["Jose\u0301", "jos\u00E9"],
  ["\u7530\u4E2D", "\u7530\u4E2D"],
])("%j is an ordinary way to write %j", (written, name) => {
  expect(emailOf(said({ email: `${written}@example.com` }), oidc()).address).toBe(`${name}@example.com`);
});
