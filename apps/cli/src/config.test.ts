import { expect, test } from "vitest";
import { readConfig } from "./config";

test.each([
  [{}, "http://127.0.0.1:3000"],
  [{ PORT: "", ROUNDTRIP_HOST: "", ROUNDTRIP_URL: "" }, "http://127.0.0.1:3000"],
  [{ PORT: "8080", ROUNDTRIP_HOST: "0.0.0.0" }, "http://127.0.0.1:8080"],
  [{ ROUNDTRIP_HOST: "::1" }, "http://[::1]:3000"],
  [{ ROUNDTRIP_URL: "https://Agents.example.com/" }, "https://agents.example.com"],
])("the public address of %o can be visited", (variables, url) => {
  expect(readConfig(variables).url).toBe(url);
});

test.each([
  ["PORT", "http"],
  ["PORT", "0"],
  ["PORT", "65536"],
  ["PORT", "80.5"],
  ["ROUNDTRIP_HOST", "http://localhost"],
  ["ROUNDTRIP_HOST", "localhost:3000"],
  ["ROUNDTRIP_URL", "agents.example.com"],
  ["ROUNDTRIP_URL", "https://example.com/agents"],
  ["DATABASE_URL", "mysql://localhost/roundtrip"],
])("%s=%s is refused with what it must be", (name, value) => {
  expect(() => readConfig({ [name]: value })).toThrow(new RegExp(`^${name} must be an? .+\\.$`));
});
