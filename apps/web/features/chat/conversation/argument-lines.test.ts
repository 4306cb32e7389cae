import { revealHidden } from "@roundtrip/harness/views";
import { expect, test } from "vitest";
import { linesOf } from "./argument-lines";

test("line breaks are drawn, and hidden characters stay visible", () => {
  expect(linesOf(revealHidden(JSON.stringify('Dear "you",\n\u202e\r\\n')))).toBe('Dear "you",\n\\u202e\\r\\\\n');
});

test.each(["one line", "C:\\new", ["a\nb"], 7])("%j stays JSON", (value) => {
  expect(linesOf(JSON.stringify(value))).toBeNull();
});
