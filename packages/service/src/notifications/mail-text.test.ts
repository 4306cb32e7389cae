import { expect, test } from "vitest";
import { writeMail } from "./mail-text";

function idOf(...ids) {
  const message = ids.map((id) => ({ id, event: "approval.requested", recipient: "fay@example.com", approval: null }));
  return writeMail(message, "https://agents.example.com").id;
}

test("two mails have the same id only if they hold the same notices", () => {
  expect(idOf("a", "b")).toBe(idOf("b", "a"));
  expect(new Set([idOf("a"), idOf("a", "b"), idOf("a", "c"), idOf("a", "b", "c")]).size).toBe(4);
});
