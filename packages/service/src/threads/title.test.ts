import { expect, test } from "vitest";
import { titleFromMessage } from "./title";

const more = " and so on".repeat(6);

test.each([
  ["Hi! Could you please check order 1042", "Check order 1042"],
  ["Hi! Could you not count order 1042", "Could you not count order 1042"],
  ["Good morning,\n\nplease don't add these up", "Don't add these up"],
  ["Hey, npm install fails", "npm install fails"],
  ["Would you rather use Postgres", "Would you rather use Postgres"],
  ["Can you believe this invoice", "Can you believe this invoice"],
  ["Hello world in Rust", "Hello world in Rust"],
  ["Pleased to report", "Pleased to report"],
])("a long message that opens with %j is titled %j", (opening, title) => {
  expect(titleFromMessage(opening + more).split(" and")[0]).toBe(title);
});

test("a message that fits is its own title", () => {
  expect(titleFromMessage("Hello, world! in Rust")).toBe("Hello, world! in Rust");
});
