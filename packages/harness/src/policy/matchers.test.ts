import { expect, test } from "vitest";
import { meets } from "./matchers";

const untold = null;

test.each([
  [{ equals: "a" }, "a", true],
  [{ equals: "a" }, "b", false],
  [{ equals: 5 }, 5, true],
  [{ equals: false }, true, false],
  [{ equals: 42 }, "42", untold],
  [{ equals: "42" }, 42, untold],
  [{ equals: "ceo@example.com" }, " CEO@example.com", untold],
  [{ equals: "ceo" }, "c\u200beo", untold],
  [{ oneOf: ["EUR", "USD"] }, "USD", true],
  [{ oneOf: ["EUR", "USD"] }, "GBP", false],
  [{ oneOf: ["EUR", 1] }, "EUR", true],

  [{ above: 100 }, 100, false],
  [{ above: 100 }, 100.01, true],
  [{ below: 0 }, -1, true],
  [{ below: 0 }, 0, false],
  [{ above: 100 }, "500", untold],
  [{ above: 100 }, null, untold],
  [{ above: 100 }, undefined, untold],
  [{ above: 100 }, { amount: 500 }, untold],

  [{ under: ["reports"] }, "reports", true],
  [{ under: ["reports"] }, "./reports//x/", true],
  [{ under: ["reports"] }, "reports\\x", true],
  [{ under: ["reports"] }, "x/../reports/y", true],
  [{ under: ["reports"] }, "reports-old/x", false],
  [{ under: ["reports"] }, "reports/../x", false],
  [{ under: ["reports"] }, "x/reports/y", false],
  [{ under: ["reports"] }, "Reports/x", untold],
  [{ under: ["reports"] }, "/reports/x", untold],
  [{ under: ["reports"] }, "../w/reports/x", untold],
  [{ under: ["reports"] }, "reports/%2e%2e/x", untold],
  [{ under: ["/srv/data"] }, "/../srv/data/x", true],
  [{ under: ["."] }, "x", true],
  [{ under: ["a", "b"] }, "b/x", true],
  [{ under: ["café"] }, "cafe\u0301/x", true],

  [{ glob: ["*.csv"] }, "a/b.csv", true],
  [{ glob: ["**/*.csv"] }, "b.csv", true],
  [{ glob: ["*.csv"] }, "b.csv.txt", false],
  [{ glob: ["*.csv"] }, "B.CSV", untold],
  [{ glob: ["drafts/*"] }, "drafts/../x", untold],
  [{ glob: ["https://example.com/*"] }, "https://example.com/a", true],
  [{ glob: ["https://example.com/*"] }, "https://example.com/", true],
  [{ glob: ["/public/*"] }, "/public/%2e%2e/admin", untold],
  [{ glob: ["*/../*"] }, "hello", false],

  [{ host: ["example.com"] }, "https://EXAMPLE.com.:8443/a?b#c", true],
  [{ host: ["example.com"] }, "example.com", true],
  [{ host: ["example.com"] }, "name+tag@example.com", true],
  [{ host: ["example.com"] }, "https://example.com.test/", false],
  [{ host: ["example.com"] }, "https://notexample.com/", false],
  [{ host: ["example.com"] }, "https://other.test/example.com", false],
  [{ host: ["example.com"] }, "https://other.test/@example.com", untold],
  [{ host: ["example.com"] }, "https://example.com/@name/post", true],
  [{ host: ["example.com"] }, "https://example.com/,b@other.test", untold],
  [{ host: ["example.com"] }, "x://example.com/<b@other.test>", untold],
  [{ host: ["example.com"] }, `${"a".repeat(300)}.test`, untold],
  [{ host: ["example.com"] }, "https://a.example.com/", false],
  [{ host: ["*.example.com"] }, "https://a.b.example.com/", true],
  [{ host: ["xn--bcher-kva.example"] }, "https://bücher.example", true],
  [{ host: ["192.0.2.1"] }, "http://3221225985/", true],
  [{ host: ["example.com"] }, "https://example.com@other.test/", untold],
  [{ host: ["example.com"] }, "https://example.com\\@other.test/", untold],
  [{ host: ["example.com"] }, "a@other.test, b@example.com", untold],
  [{ host: ["example.com"] }, "example.com/@other.test", untold],

  [{ host: ["example.com"] }, ["a@example.com", "b@example.com"], true],
  [{ host: ["example.com"] }, ["a@other.test", "b@other.test"], false],
  [{ host: ["example.com"] }, ["a@example.com", "b@other.test"], untold],
  [{ host: ["example.com"] }, [], untold],
])("%j on %j is %s, and its negation the opposite", (matchers, value, truth) => {
  const [[name, operand]] = Object.entries(matchers);
  const negated = { [`not${name[0].toUpperCase()}${name.slice(1)}`]: operand };
  expect(meets({ x: value }, { x: matchers })).toBe(truth);
  expect(meets({ x: value }, { x: negated })).toBe(truth === untold ? untold : !truth);
});

test.each([
  [{ order: { total: 5 } }, true],
  [{ order: { total: 0 } }, false],
  [{ order: [{ total: 5 }, { total: 6 }] }, true],
  [{ order: [{ total: 5 }, {}] }, untold],
  [{ "order.total": 5 }, true],
  [{ "order.total": 0, order: { total: 5 } }, untold],
  [{ order: 5 }, untold],
  [{ order: { total: 0, Total: 5 } }, untold],
  [{ Order: { total: 0 } }, untold],
])("a nested argument of %j is above 1: %s", (input, truth) => {
  expect(meets(input, { "order.total": { above: 1 } })).toBe(truth);
});

test("one condition that fails settles it, whatever else cannot be told", () => {
  expect(meets({ a: 5 }, { a: { above: 1, below: 3 }, missing: { equals: 1 } })).toBe(false);
  expect(meets({ a: 2 }, { a: { above: 1, below: 3 }, missing: { equals: 1 } })).toBe(untold);
});

test.each([
  [{}, false],
  [{ force: false }, false],
  [{ force: true }, true],
  [{ force: null }, untold],
  [{ Force: true }, untold],
])("with `present`, an optional argument of %j is true: %s", (input, truth) => {
  expect(meets(input, { force: { present: true, equals: true } })).toBe(truth);
});

test("neither an inherited property nor an unknown matcher can be evaluated", () => {
  expect(meets({}, { "constructor.name": { equals: "Object" } })).toBe(untold);
  expect(meets({ a: 1 }, { a: { toString: 1 } })).toBe(untold);
});
