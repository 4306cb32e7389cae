import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { abridge } from "./abridge";
import { FileRules } from "./file-rules";
import { ban, judge } from "./judge";
import { strictness } from "./rule";

const named = (drafts) => drafts.map((draft, index) => ({ name: `r${index}`, version: 1, ...draft }));
const effectOf = (drafts, facts) => judge(named(drafts), { tool: "t", input: {}, ...facts }).effect;
const judgeReading = (rules, path) => ({ effect: new FileRules(rules).reading(path) });
const onPath = (tool, effect, path) => ({ tool, effect, when: path && { path } });
const touching = (tool, ...files) => ({ tool, files: files.map(([kind, path]) => ({ kind, path })) });

test("what cannot be evaluated matches a deny and an ask, and not an allow", () => {
  const allow = { tool: "t", effect: "allow" };
  for (const condition of [{ when: { a: { above: 1 } } }, { unless: { a: { above: 1 } } }]) {
    expect(effectOf([allow, { ...allow, ...condition, effect: "deny" }])).toBe("deny");
    expect(effectOf([allow, { ...allow, ...condition, effect: "ask" }])).toBe("ask");
    expect(judge(named([{ ...allow, ...condition }]), { tool: "t", input: {} })).toEqual({
      effect: "deny",
      rule: null,
    });
  }
});

test("arguments too deep to look through fail closed, and still go on record", () => {
  const input = JSON.parse(`{"a":${"[".repeat(100_000)}0${"]".repeat(100_000)}}`);
  const rules = [
    { tool: "t", effect: "allow" },
    { tool: "t", effect: "deny", when: { a: { above: 1 } } },
  ];
  expect(effectOf(rules, { input })).toBe("deny");
  expect(JSON.stringify(abridge({ tool: "t", input })).length).toBeLessThan(1_000);
});

test("an exception takes a call out of its own rule only", () => {
  const rules = [
    { tool: "t", effect: "allow" },
    { tool: "t", effect: "ask", unless: { to: { host: ["example.com"] } } },
  ];
  expect(effectOf(rules, { input: { to: "a@example.com" } })).toBe("allow");
  expect(effectOf(rules, { input: { to: "a@other.test" } })).toBe("ask");
  expect(effectOf(rules.slice(1), { input: { to: "a@example.com" } })).toBe("deny");
});

test("a rule can wait for untrusted content, or end with it", () => {
  const rules = [
    { tool: "t", effect: "allow", afterUntrusted: false },
    { tool: "t", effect: "ask", afterUntrusted: true },
  ];
  expect([effectOf(rules), effectOf(rules, { untrusted: true })]).toEqual(["allow", "ask"]);
  expect(effectOf(rules.slice(0, 1), { untrusted: true })).toBe("deny");
});

test("of two asks, the one with approvers is cited", () => {
  const rules = named([
    { tool: "t", effect: "ask" },
    { tool: "t", effect: "ask", approvers: ["finance"] },
  ]);
  expect(judge(rules, { tool: "t", input: {} }).rule).toEqual({ name: "r1", version: 1 });
});

describe("file rules", () => {
  const move = (from, to) => touching("move_file", ["read", from], ["write", from], ["write", to]);
  const open = [onPath("files:read", "allow"), onPath("files:write", "allow")];

  test.each([
    ["files:read", move("a/x", "x"), "deny"],
    ["files:write", move("a/x", "x"), "deny"],
    ["files:write", move("x", "a/x"), "deny"],
    ["files:read", move("x", "a/x"), "allow"],
    ["files:*", move("x", "y"), "allow"],
  ])("with a deny of %s under a, %j gets %s", (subject, facts, effect) => {
    expect(effectOf([...open, onPath(subject, "deny", { under: ["a"] })], facts)).toBe(effect);
  });

  test("every file needs leave, and leave to move is no leave to read", () => {
    const rules = [onPath("files:read", "allow", { under: ["public"] }), onPath("move_file", "allow")];
    expect(effectOf(rules, move("public/x", "y"))).toBe("allow");
    expect(effectOf(rules, move("x", "public/x"))).toBe("deny");
    expect(effectOf([onPath("*", "allow")], move("x", "y"))).toBe("allow");
  });

  test.each([
    [[...open, onPath("files:read", "deny", { under: ["a/b"] })], "a", "allow"],
    [[...open, onPath("files:read", "deny", { under: ["a/b"] })], "a/b/c", "deny"],
    [[...open, onPath("files:read", "deny", { notUnder: ["a"] })], ".", "allow"],
    [[...open, onPath("files:read", "deny", { glob: ["*.key"] })], ".", "allow"],
    [[onPath("files:read", "allow", { under: ["a"] })], ".", "allow"],
    [[onPath("files:read", "allow", { under: ["a"] })], "b", "deny"],
  ])("a look through a folder is held up only by a rule on all of it: %#", (rules, folder, effect) => {
    expect(effectOf(rules, touching("list_dir", ["list", folder]))).toBe(effect);
  });

  test("where only an ask lets a file be read, moving it asks too", () => {
    const rules = [onPath("move_file", "allow"), onPath("read_file", "ask")];
    expect([effectOf(rules, move("x", "y")), judgeReading(named(rules), "x").effect]).toEqual(["ask", "ask"]);
  });

  test("a rule against one tool hides no file", () => {
    expect(judgeReading(named([...open, onPath("read_file", "deny")]), "x").effect).toBe("allow");
  });
});

describe("properties", () => {
  const segment = fc.constantFrom("a", "b", "a-old", "é");
  const path = fc.array(segment, { minLength: 1, maxLength: 3 }).map((segments) => segments.join("/"));
  const pathMatchers = fc.oneof(...["under", "notUnder"].map((name) => path.map((folder) => ({ [name]: [folder] }))));
  const numberMatchers = fc.oneof(
    ...["above", "notAbove", "below", "equals"].map((name) => fc.nat(4).map((bound) => ({ [name]: bound }))),
  );
  const conditions = fc.record({ path: pathMatchers, n: numberMatchers }, { requiredKeys: [] });
  const rule = fc.record(
    {
      tool: fc.constantFrom("*", "*_file", "read_file", "move_file", "t", "files:read", "files:write", "files:*"),
      effect: fc.constantFrom("allow", "allow", "allow", "ask", "ask", "deny"),
      when: conditions,
      unless: conditions,
      afterUntrusted: fc.boolean(),
      approvers: fc.subarray(["x", "y"]),
      remember: fc.boolean(),
    },
    { requiredKeys: ["tool", "effect"] },
  );
  const rules = fc.array(rule, { maxLength: 8 }).map(named);
  const kindsOf = { t: undefined, read_file: ["read"], list_dir: ["list"], move_file: ["read", "write"] };
  const facts = fc
    .record({
      tool: fc.constantFrom(...Object.keys(kindsOf)),
      path,
      n: fc.oneof(fc.nat(4), fc.constant("?")),
      untrusted: fc.boolean(),
    })
    .map(({ tool, untrusted, ...input }) => ({
      ...{ tool, input, untrusted: untrusted || undefined },
      files: kindsOf[tool]?.map((kind) => ({ kind, path: input.path })),
    }));
  const holds = (property) => fc.assert(property, { seed: 1, numRuns: 2_000 });

  test("the order of the rules never matters", () => {
    const shuffled = rules.chain((all) =>
      fc.tuple(fc.constant(all), fc.shuffledSubarray(all, { minLength: all.length })),
    );
    holds(
      fc.property(shuffled, facts, ([one, other], call) => void expect(judge(other, call)).toEqual(judge(one, call))),
    );
  });

  test("adding a deny never loosens", () => {
    holds(
      fc.property(rules, rule, facts, (before, added, call) => {
        const after = [...before, { ...added, name: "added", version: 1, effect: "deny" }];
        for (const verdictOf of [(all) => judge(all, call), (all) => judgeReading(all, call.input.path)]) {
          expect(strictness[verdictOf(after).effect]).toBeGreaterThanOrEqual(strictness[verdictOf(before).effect]);
        }
      }),
    );
  });

  test("adding an ask never allows what was not allowed", () => {
    holds(
      fc.property(rules, rule, facts, (before, added, call) => {
        const after = [...before, { ...added, name: "added", version: 1, effect: "ask" }];
        for (const verdictOf of [(all) => judge(all, call), (all) => judgeReading(all, call.input.path)]) {
          expect(verdictOf(after).effect !== "allow" || verdictOf(before).effect === "allow").toBe(true);
        }
      }),
    );
  });

  test("judging many files together gives what judging each alone does", () => {
    const onFiles = fc
      .array(rule, { minLength: 6 })
      .map((all) => named(all.map((one) => ({ ...one, tool: "files:read" }))));
    holds(
      fc.property(onFiles, fc.array(path), (all, paths) => {
        const together = new FileRules(all);
        const alone = paths.map((one) => new FileRules(all).matchesToRead(one));
        expect(paths.map((one) => together.matchesToRead(one))).toEqual(alone);
      }),
    );
  });

  test("equivalent spellings of a path agree", () => {
    const joint = fc.constantFrom("/", "//", "/./", "\\", "/x/../");
    const style = fc.tuple(
      fc.constantFrom("", "./", "b/../"),
      joint,
      fc.constantFrom("", "/", "/."),
      fc.constantFrom("NFC", "NFD"),
    );
    holds(
      fc.property(rules, path, style, (all, plain, [start, between, end, form]) => {
        const spelt = (start + plain.replaceAll("/", between) + end).normalize(form);
        const verdictOn = (given) => judge(all, { tool: "t", input: { path: given, n: 1 } });
        expect(verdictOn(spelt)).toEqual(verdictOn(plain));
        expect(judgeReading(all, spelt)).toEqual(judgeReading(all, plain));
      }),
    );
  });

  test("a tool is left out only if every call of it would be denied", () => {
    holds(
      fc.property(rules, facts, (all, call) => {
        const isBanned = ban(all, { tool: call.tool, fileKinds: kindsOf[call.tool] }) !== null;
        expect(!isBanned || judge(all, call).effect === "deny").toBe(true);
      }),
    );
  });
});
