import fc from "fast-check";
import { expect, test } from "vitest";
import { stringify } from "yaml";
import { limits } from "../limits";
import { ServiceError } from "../platform/errors";
import { readConfig } from "./read";

const read = (yaml, env = {}) => readConfig(Buffer.from(yaml), env).config;
const variable = (name) => `\${${name}}`;

function complaint(yaml, env = {}) {
  try {
    read(yaml, env);
  } catch (error) {
    if (error instanceof ServiceError) return error.message;
    throw error;
  }
  return "";
}

const sample = `# The café's agents
users:
  - { email: zoe@example.com, groups: [Küche] }
agents:
  - name: Café
    model: demo/demo-script
    instructions: |
      Réponds en français.
      Cite tes sources, même les plus évidentes.
`;

test.each([
  ["CRLF", Buffer.from(sample.replaceAll("\n", "\r\n"))],
  ["CR", Buffer.from(sample.replaceAll("\n", "\r"))],
  ["a byte order mark", Buffer.from(`\ufeff${sample}`)],
  ["UTF-16", Buffer.from(`\ufeff${sample}`, "utf16le")],
  ["Windows-1252", Buffer.from(sample, "latin1")],
])("a file with %s reads the same", (_, bytes) => {
  expect(readConfig(bytes, {}).config).toEqual(read(sample));
});

test("only a guessed encoding earns a warning", () => {
  const warningsOf = (text, encoding) => readConfig(Buffer.from(text, encoding), {}).warnings;
  expect(warningsOf(`\n${sample}`, "latin1")).toEqual([{ line: 2, message: expect.stringContaining("guessed") }]);
  expect(warningsOf(`\ufeff${sample}`, "utf16le")).toEqual([]);
  expect(warningsOf(sample, "utf8")).toEqual([]);
});

test.each(["", "# nothing yet\n", "---\n", "users:\nrules: []\nagents: null\n"])("%j names nothing", (yaml) => {
  expect(read(yaml)).toEqual({ providers: [], users: [], connectors: [], agents: [], rules: [], budgets: [] });
});

test("text that looks like a number or a boolean stays as written", () => {
  const { users } = read("users: [{ email: a@example.com, password: 00123456, groups: [2024, 1.10, true, no] }]");
  expect(users).toMatchObject([{ password: "00123456", groups: ["2024", "1.10", "true", "no"] }]);
});

test("variables are read after parsing, once, and can be numbers", () => {
  const env = { ODD: `a: b\n# "c" $& ${variable("MAX")}`, MAX: "7" };
  const { agents } = read(
    `# ${variable("UNSET")}
agents:
  - name: a
    model: p/m
    instructions: ${variable("ODD")} and $${variable("UNSET")} for $5
    limits: { requests: "${variable("MAX")}" }`,
    env,
  );
  expect(agents).toMatchObject([
    { instructions: `${env.ODD} and ${variable("UNSET")} for $5`, limits: { requests: 7 } },
  ]);
});

test("anchors and merge keys work", () => {
  const { agents } = read("agents:\n  - &base { name: a, model: p/m, tools: [files] }\n  - { <<: *base, name: b }");
  expect(agents[1]).toEqual({ ...agents[0], name: "b" });
});

const rule = "rules:\n  - name: r\n    effect: deny\n";
const agent = "agents:\n  - name: a\n    model: p/m\n";
const user = "users:\n  - email: a@example.com\n";

test.each([
  ["agnets: []", /^line 1: .*"agnets".*Did you mean "agents"/],
  [`${agent}    Tools: []`, /^line 4: .*Did you mean "tools"/],
  [`${agent}    __proto__: {}`, /^line 4: .*unknown/],
  [`${agent}    tools: files`, /^line 4: "tools" must be a list/],
  [`${agent}    groups:\n`, /^line 4: "groups" must be a list/],
  [`${agent}    limits:\n      usd: lots`, /^line 5: The limit on dollars must be a number/],
  [`${agent}    limits:\n      usd:\n`, /^line 5: The limit on dollars must be a number/],
  [`${agent}    instructions: "a\\0b"`, /^line 4: .*NUL/],
  [`${agent}    instructions: "\\ud800"`, /^line 4: .*surrogate/],
  [`${agent}    instructions: ${variable("toString")}`, /^line 4: The environment variable toString is not set/],
  [`${agent}    instructions: ${variable("A:-b")}`, /^line 4: A variable takes no default/],
  [`${agent}    model: p/n`, /^line 4: This key is given twice/],
  [`${agent}  - { name: A, model: p/m }`, /^line 4: "a" is listed twice/],
  [`${agent}\ttools: []`, /^line 4: .*tabs/],
  [`${agent}---\nusers: []`, /^line 4: A second YAML document/],
  [`${user}  - email: A@example.com`, /^line 3: .*listed twice/],
  [`${user}    role: owner`, /^line 3: The role must be/],
  [`${user}    password: #12345678`, /^line 3: A password needs/],
  [rule, /^line 2: .*needs "tool"/],
  [`${rule}    tool: files:delete`, /^line 4: A file rule is on files:read, files:write/],
  [`${rule}    tool: files:read\n    when: { name: { equals: x } }`, /^line 5: .*only the argument "path"/],
  [`${rule}    tool: files:read\n    when: { path: { under: /payroll } }`, /^line 5: .*Remove the slash/],
  [`${rule}    tool: t\n    when: { a: 1 }`, /^line 5: "a" must be made of .*equals/],
  [`${rule}    tool: t\n    when: { a: {} }`, /^line 5: Give the argument a matcher/],
  [`${rule}    tool: t\n    when: { a: { abov: 1 } }`, /^line 5: The key "abov" is unknown.*above/],
  [`${rule}    tool: t\n    when: { a: { above: $100 } }`, /^line 5: Give a number/],
  [`${rule}    tool: t\n    when: { a: { above: 1,000 } }`, /^line 5: There is an unknown key/],
  [`${rule}    tool: t\n    when: { a: { oneOf: [] } }`, /^line 5: Give 1 to 1,000 values/],
  [`${rule}    tool: t\n    when: { a: { equals: 9007199254740993 } }`, /^line 5: A number this long/],
  [`${rule}    tool: t\n    when: { a: { under: ../x } }`, /^line 5: A folder cannot start with two dots/],
  [`${rule}    tool: t\n    when: { a: { under: "x/*" } }`, /^line 5: A folder has no wildcards/],
  [`${rule}    tool: t\n    when: { a: { host: "https://example.com" } }`, /^line 5: Give a host alone/],
  [`${rule}    tool: t\n    when: { a.: { equals: 1 } }`, /^line 5: Name an argument/],
  [`${rule}    tool: t\n    when: { __proto__: { equals: 1 } }`, /^line 5: /],
  [`${rule}    tool: t\n    when:\n      a:\n        under: payroll, hr`, /^line 7: "under" holds a comma/],
  [`${rule}    tool: t\n    when: { a: { glob: ["*.{pem,key}"] } }`, /^line 5: Braces have no meaning/],
  [`${rule}    tool: t\n    when: { a: { glob: .env } }`, /^line 5: A pattern needs a/],
  [`${rule}    tool: files:*\n    when: { path: { glob: "*-202?.csv" } }`, /^line 5: The only wildcard/],
  [`${rule}    tool: files:*\n    when: { path: { glob: "*/payroll/" } }`, /^line 5: No file's path ends/],
  [`${rule}    tool: t\n    when: { a: { above: 0, below: ~ } }`, /^line 5: "below" has no value/],
  [`${rule}    tool: t\n    groups: null`, /^line 5: "groups" has no value/],
  [`${rule}    tool: t\n    when:`, /^line 5: "when" must be made of/],
  [`${rule}    tool: t\n    approvers: [a]`, /^line 5: Only an ask has "approvers"/],
  ["\nbudgets: [{ name: all, usd: 1 }]", /^line 2: This entry of "budgets" needs "window"/],
  ["providers:\n  - name: p\n    kind: openai-compatible", /^line 2: Give the server's address/],
  ["providers:\n  - name: demo", /^line 2: .*belongs to the demo/],
  ["providers:\n  - name: p\n    models:\n      - id: m\n      - id: m", /^line 5: "m" is listed twice/],
  ["```yaml\nusers: []\n```", /^line 1: This is a Markdown fence/],
  ["agents:\n  - name:\u00a0a\n    model: p/m", /^line 2: .*no-break space/],
  ["- name: a", /^line 1: The file must be made of/],
])("%j is refused by line, once", (yaml, expected) => {
  expect(complaint(yaml).split("\n")).toEqual([expect.stringMatching(expected)]);
});

test("all problems are reported together, in order of line", () => {
  const lines = complaint(`${rule}${agent}    tolls: []\n${user}    role: owner`).match(/^line \d+/gm);
  expect(lines).toEqual(["line 2", "line 7", "line 10"]);
});

test.each([
  "password: *hunter2hunter2",
  "password: !hunter2hunter2",
  "password: |hunter2hunter2",
  "password: @hunter2hunter2",
  'password: "hunter2\\hunter2"',
  'password: "hunter2hunter2',
  "password: hunter2: hunter2",
  "password: [hunter2hunter2]",
  "password: hunter2",
  "pasword: hunter2hunter2",
  "password:hunter2hunter2",
])("the complaint about %j does not repeat the secret", (line) => {
  for (const yaml of [`${user}    ${line}`, `users:\n  - { email: a@example.com, ${line},hunter2 }`]) {
    expect(complaint(yaml)).toMatch(/^line \d/);
    expect(complaint(yaml)).not.toContain("hunter2");
  }
});

test("a file that is too large, too deep, too aliased or not text is refused", () => {
  const levels = Array.from({ length: 12 }, (_, n) => `k${n + 1}: &k${n + 1} [${`*k${n}, `.repeat(9)}]`);
  expect(complaint("#".repeat(limits.configBytesMax + 1))).toContain("at most 2,097,152 bytes");
  expect(complaint(`users: ${"[".repeat(20_000)}${"]".repeat(20_000)}`)).toMatch(/^line 1/);
  expect(complaint(["k0: &k0 x", ...levels].join("\n"))).toContain("aliases cannot be expanded");
  expect(complaint("users: &self [*self]")).toMatch(/^line 1/);
  expect(complaint("\x01\x02\0\0\x03".repeat(100))).toContain("not text");
});

test("whatever a field holds, the file is read or refused by line", () => {
  const anything = fc.oneof(fc.string({ unit: "binary", maxLength: 5 }), fc.constantFrom("a", "a/b"), fc.jsonValue());
  const entries = (...keys) => {
    const entry = fc.record(Object.fromEntries(keys.map((key) => [key, anything])), { requiredKeys: [] });
    return fc.array(fc.oneof(entry, anything), { maxLength: 2 });
  };
  const sections = {
    providers: entries("name", "baseUrl", "apiKey", "models"),
    users: entries("email", "password", "groups"),
    agents: entries("name", "model", "tools", "limits"),
    rules: entries("name", "tool", "effect", "users"),
  };
  fc.assert(
    fc.property(fc.record(sections, { requiredKeys: [] }), (file) => {
      expect(complaint(stringify(file))).toMatch(/^$|^line \d+: /);
    }),
    { seed: 1, numRuns: 300 },
  );
});
