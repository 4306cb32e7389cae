import { readFile } from "node:fs/promises";
import { secretPlaceholder } from "@roundtrip/harness";
import { expect, test } from "vitest";
import { getAgent } from "../agents/operations";
import { signIn } from "../people/fixture";
import { currentMask } from "../providers/mask";
import { rulesFor } from "../rules/lookup";
import { installed } from "../setup/fixture";

const env = { KEY: "a-key-of-no-known-shape", PASSWORD: "correct horse" };
const team = `
providers:
  - name: anthropic
    baseUrl: https://models.invalid
    apiKey: \${KEY}
    models:
      - { id: own, contextTokens: 32000, usdPerMillionTokens: { output: 0.3, input: 0.1 } }
users:
  - { email: admin@example.com, role: admin, password: "\${PASSWORD}" }
  - { email: support@example.com, groups: [support, emea] }
agents:
  - { name: support, model: anthropic/own, instructions: "Use \${KEY}.", tools: [files], limits: { usd: 2 } }
rules:
  - { name: keep-files, tool: delete_file, effect: deny, groups: [support], reason: Files are kept. }
`;

test("a file creates what it names, and applying it again changes nothing", async () => {
  const { apply, dump } = await installed();
  expect(await apply(team, { env })).toEqual({
    changes: [
      "create provider anthropic",
      "create user admin@example.com",
      "create user support@example.com",
      "create agent support",
      "create rule keep-files",
    ],
    warnings: [],
  });
  const first = await dump();

  expect(await apply(team.replace("support, emea", "emea, support"), { env })).toEqual({ changes: [], warnings: [] });

  expect(await dump()).toBe(first);
  for (const secret of Object.values(env)) expect(first).not.toContain(secret);
});

test("a dry run reports what applying would, and stores nothing", async () => {
  const { apply, dump } = await installed();
  const before = await dump();
  const rehearsed = await apply(team, { env, dryRun: true });
  expect(await dump()).toBe(before);
  expect(rehearsed).toEqual(await apply(team, { env }));
});

test("a problem in one entry stores none of the others", async () => {
  const { apply, dump } = await installed();
  const before = await dump();
  await expect(apply(team.replace("anthropic/own", "anthropic/won"), { env })).rejects.toThrow(
    /^line 12: The model anthropic\/won is not connected. Did you mean "anthropic\/own"/,
  );
  expect(await dump()).toBe(before);
});

test("applies that race create each entry once", async () => {
  const { service, apply } = await installed();
  const results = await Promise.all([1, 2, 3].map(() => apply(team, { env })));
  expect(results.flatMap(({ changes }) => changes).filter((change) => change.startsWith("create"))).toHaveLength(5);
  expect(await signIn(service, "admin@example.com", env.PASSWORD)).not.toBeNull();
});

test("entries are replaced whole, but an omitted password or key is kept and the rest is left alone", async () => {
  const { service, admin, apply } = await installed();
  await apply(team, { env });

  const { changes } = await apply(`
    providers: [{ name: anthropic, baseUrl: "https://models.invalid", models: [{ id: own }] }]
    users: [{ email: ADMIN@example.com, role: admin, groups: [emea] }]
    agents: [{ name: support, model: anthropic/own }]
    rules: [{ name: keep-files, tool: delete_file, effect: deny }]`);

  expect(changes.map((change) => change.split(" ")[0])).toEqual(["update", "update", "update", "update"]);
  expect(await signIn(service, "admin@example.com", env.PASSWORD)).toMatchObject({ groups: ["emea"] });
  expect((await currentMask(service))(env.KEY).text).toBe(secretPlaceholder);
  expect(await getAgent.call(admin, { name: "support" })).toMatchObject({ version: 2, tools: [] });
  const rule = await service.db.rule.findUnique({ where: { name: "keep-files" } });
  expect(rule).toMatchObject({ version: 2, definition: { groups: [] } });
  expect(rule.definition).not.toHaveProperty("reason");
  expect(await service.db.user.count()).toBe(2);
});

test("a new password or key replaces the old one", async () => {
  const { service, apply } = await installed();
  await apply(team, { env });
  const { changes } = await apply(team, { env: { KEY: "the-key-after-rotation", PASSWORD: "battery staple" } });
  expect(changes).toEqual(["update provider anthropic", "update user admin@example.com"]);
  expect(await signIn(service, "admin@example.com", env.PASSWORD)).toBeNull();
});

test("the last admin cannot be demoted, but can hand over", async () => {
  const { apply } = await installed();
  await apply("users: [{ email: a@example.com, role: admin }]");
  const demotion = "users:\n  - email: a@example.com\n    role: member\n";

  await expect(apply(demotion)).rejects.toThrow(/^line 3: This would demote the last admin/);
  expect((await apply(`${demotion}  - { email: b@example.com, role: admin }`)).changes).toHaveLength(2);
});

test("a price cannot be taken from a model that an agent's spending limit depends on", async () => {
  const { apply } = await installed();
  await apply(team, { env });
  await expect(apply("providers:\n  - name: anthropic\n    models: [{ id: own }]")).rejects.toThrow(
    /^line 3: The agent "support" has a limit in dollars/,
  );
});

test("a rule applies to its groups and its users, or with neither to everyone", async () => {
  const { service, apply } = await installed();
  await apply(`rules:
    - { name: all, tool: t, effect: allow }
    - { name: group, tool: t, effect: deny, groups: [support] }
    - { name: either, tool: t, effect: deny, groups: [finance], users: [Ada@example.com] }`);
  const names = async (email, groups) =>
    (await rulesFor(service.db, { email, groups })).filter(({ tool }) => tool === "t").map(({ name }) => name);

  expect(await names("bo@example.com", [])).toEqual(["all"]);
  expect(await names("ada@example.com", [])).toEqual(["all", "either"]);
  expect(await names("bo@example.com", ["support", "finance"])).toEqual(["all", "either", "group"]);
});

test.each([
  ["agents: [{ name: a, model: demo/demo-script, tools: [fils] }]", /"fils", but there is no such tool.*"files"/],
  ["rules: [{ name: r, tool: write_file, effect: deny }]", /Nobody may use write_file with the agent "demo"/],
  ["rules: [{ name: r, tool: files, effect: deny }]", /"files" is a set/],
  ["rules: [{ name: r, tool: readfile, effect: deny }]", /matches no tool.*"read_file"/],
  ["rules: [{ name: r, tool: read_file, effect: deny, groups: [suport] }]", /a group with no members/],
  ["rules: [{ name: r, tool: read_file, effect: deny, users: [x@example.com] }]", /who is not a user/],
  ["agents: [{ name: a, model: anthropic/own, tools: [], limits: { usd: 0.001 } }]", /about \$0.01 of room/],
  ["providers: [{ name: local }]", /has no key/],
  ["providers: [{ name: anthropic }]", /"support" cannot run until anthropic\/own is listed/],
  ["users: [{ email: a@example.com, role: admin }]", /No admin has a password/],
])("%j is stored with a warning", async (yaml, warning) => {
  const { apply } = await installed();
  await apply(team.replace(/.*role: admin.*\n/, ""), { env });
  const { changes, warnings } = await apply(yaml);
  expect(changes).toHaveLength(1);
  expect(warnings).toContainEqual(expect.stringMatching(warning));
});

test("an empty file changes nothing, and says so", async () => {
  const { apply } = await installed();
  expect(await apply("")).toEqual({ changes: [], warnings: [expect.stringMatching(/^line 1: The file names no/)] });
});

test("the example in the documentation applies without a warning", async () => {
  const { apply } = await installed();
  const page = await readFile(new URL("../../../../docs/configuration.md", import.meta.url), "utf8");
  const [, example] = /```yaml\n(.*?)```/s.exec(page);
  const { changes, warnings } = await apply(example, {
    env: { TEAM_MODEL_KEY: env.KEY, ADMIN_PASSWORD: env.PASSWORD },
  });
  expect(changes).toContain("create agent support");
  expect(warnings).toEqual([]);
});
