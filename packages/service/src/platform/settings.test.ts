import { expect, test } from "vitest";
import { readSettings } from "./settings";

const redisOf = (REDIS_URL) =>
  readSettings({ DATABASE_URL: "postgresql://db.test/a", ROUNDTRIP_SECRET: "a".repeat(16), REDIS_URL }).redis;

test.each([
  ["redis://cache.test", { host: "cache.test", port: 6379, password: "", db: 0 }],
  ["redis://:p%40ss%2F@[2001:db8::1]:7000/3", { host: "2001:db8::1", port: 7000, password: "p@ss/", db: 3 }],
  ["rediss://me:word@cache.test/", { username: "me", password: "word", tls: { servername: "cache.test" } }],
  ["rediss://192.0.2.1", { tls: { servername: undefined } }],
])("REDIS_URL=%s is understood", (url, address) => {
  expect(redisOf(url)).toMatchObject(address);
});

test.each([
  ":hunter2@cache.test:6379",
  "http://:hunter2@cache.test",
  "redis://",
  "redis://:hunter2@cache.test:port",
  "redis://:hunter2@cache.test/first",
  "redis://:hunter2@cache.test?db=2",
  "redis://me:1#hunter2@cache.test",
  "redis://me:1/hunter2@cache.test",
  "redis://:hunter2%@cache.test",
])("REDIS_URL=%s is refused without being quoted", (url) => {
  expect(() => redisOf(url)).toThrow(/^Set REDIS_URL to an address such as (?!.*hunter2)/);
});
