import { expect, test } from "vitest";
import { createMask, secretPlaceholder } from "./mask";

test("held credentials are masked whole, whatever characters they have", () => {
  const mask = createMask(["a.b+c(d)$e*f[g]", "a.b+c(d)$e*f[g]-longer", "Bearer bare-token-1234"]);
  expect(mask("a.b+c(d)$e*f[g]-longer, then bare-token-1234")).toEqual({
    text: `${secretPlaceholder}, then ${secretPlaceholder}`,
    masked: 2,
  });
});

test.each([
  `sk-ant-api03-${"aB3_".repeat(20)}`,
  `ghp_${"aB3".repeat(12)}`,
  `AKIA${"A1".repeat(8)}`,
  `rt_${"x".repeat(43)}`,
  `github_pat_${"aB3_".repeat(20)}ab`,
  `glpat-${"aB3".repeat(7)}`,
  `sk_live_${"aB3".repeat(8)}`,
  `npm_${"aB3".repeat(12)}`,
  `hf_${"aB".repeat(17)}`,
  `shpat_${"a3".repeat(16)}`,
  `-----BEGIN RSA PRIVATE KEY-----\n${"QUJD\n".repeat(9)}-----END RSA PRIVATE KEY-----`,
])("the key shape of %j is masked", (key) => {
  for (const before of ["", "KEY=", "key:\\n", "Bearer%20", "KEY_"]) {
    expect(createMask()(`${before}${key};`).text).toBe(`${before}${secretPlaceholder};`);
  }
});

test("ordinary text, short credentials and placeholders are left alone", () => {
  const text = `The task-ant-colony-simulation-results use sk-learn, password ${secretPlaceholder}.`;
  expect(createMask(["password"])(text)).toEqual({ text, masked: 0 });
});

test("a private key is masked whatever comes before it", () => {
  const key = "-----BEGIN PRIVATE KEY-----\nQUJD\n-----END PRIVATE KEY-----";
  expect(createMask()(`x${key}`).text).toBe(`x${secretPlaceholder}`);
});

test("credentials of any size and number are masked", () => {
  const credentials = Array.from({ length: 100 }, (_, index) => `${index}:${"\\u003d".repeat(8_192)}`);
  expect(createMask(credentials)(`a ${credentials[7]} b`)).toEqual({ text: `a ${secretPlaceholder} b`, masked: 1 });
});

test("credentials that overlap leave no tail, and neighbours are counted apart", () => {
  const mask = createMask(["first-half-shared", "shared-second-half"]);
  expect(mask("first-half-shared-second-half")).toEqual({ text: secretPlaceholder, masked: 1 });
  expect(mask("first-half-shared".repeat(2))).toEqual({ text: secretPlaceholder.repeat(2), masked: 2 });
});

test.each([
  ["AWS_SECRET_ACCESS_KEY=", `${"aB3/".repeat(9)}aB3c`, " next"],
  ['{"url":"postgres://shop:', "Tr0ub4dor%26x", '@db.internal/shop","rows":12}'],
  ["https://deploy:", "aB3xY9qW7z", "@git.internal.test/repo"],
  ["secretlint-disable\n", `ghp_${"aB3".repeat(12)}`, ""],
])("after %j, the secret alone is masked, and only once", (before, secret, after) => {
  const text = before + secretPlaceholder + after;
  expect(createMask()(before + secret + after)).toEqual({ text, masked: 1 });
  expect(createMask()(text)).toEqual({ text, masked: 0 });
});

test("with key shapes off, held credentials are still masked", () => {
  const key = `ghp_${"aB3".repeat(12)}`;
  const mask = createMask(["a-held-credential"], { keyShapes: false });
  expect(mask(`${key} a-held-credential`).text).toBe(`${key} ${secretPlaceholder}`);
});
