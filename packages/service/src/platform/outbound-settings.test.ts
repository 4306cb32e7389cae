import { mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import path from "node:path";
import { createAuthority } from "@roundtrip/testkit/network";
import { expect, onTestFinished, test } from "vitest";
import { readOutboundSettings } from "./outbound-settings";

const proxyOf = (env, target) => readOutboundSettings(env).proxyFor(new URL(target))?.url.origin;
const both = { HTTP_PROXY: "http://proxy.test:3128", HTTPS_PROXY: "http://proxy.test:3128" };

test.each([
  [{ HTTPS_PROXY: "http://a.test:1" }, "https://x.test", "http://a.test:1"],
  [{ https_proxy: "https://a.test" }, "https://x.test", "https://a.test"],
  [{ http_proxy: "user:word@a.test:3128" }, "http://x.test", "http://a.test:3128"],
  [{ https_proxy: "a.test:1", HTTPS_PROXY: "b.test:1" }, "https://x.test", "http://a.test:1"],
  [{ https_proxy: "", HTTPS_PROXY: "b.test:1" }, "https://x.test", "http://b.test:1"],
  [{ HTTP_PROXY: "a.test:1" }, "https://x.test", undefined],
  [{ HTTPS_PROXY: "a.test:1" }, "http://x.test", undefined],
  [{ ...both, no_proxy: "x.test" }, "http://x.test", undefined],
])("with %j, %s goes through %s", (env, target, proxy) => {
  expect(proxyOf(env, target)).toBe(proxy);
});

test.each(["localhost:8080", "LOCALHOST.", "shop.localhost", "127.0.0.1", "127.8.9.1", "[::1]", "[::ffff:127.0.0.1]"])(
  "loopback is never proxied: %s",
  (host) => expect(proxyOf(both, `http://${host}`)).toBeUndefined(),
);

test.each([
  ["*", "https://x.test", true],
  ["corp.test", "https://corp.test", true],
  ["a.test, .CORP.test", "https://wiki.corp.test", true],
  ["*.corp.test", "https://wiki.corp.test", true],
  ["corp.test", "https://notcorp.test", false],
  ["corp.test:443", "https://corp.test", true],
  ["corp.test:443", "http://corp.test", false],
  ["192.0.2.0/24", "http://192.0.2.7:8080", true],
  ["192.0.2.0/24", "http://198.51.100.7", false],
  ["192.0.2.7:8080", "http://192.0.2.7:8080", true],
  ["2001:db8::/32", "http://[2001:db8::7]", true],
  ["[2001:db8::7]:81", "http://[2001:db8::7]:81", true],
  ["2001:db8::7", "http://[2001:db8::8]", false],
  ["<local>,192.0.2.0/99,.,/", "http://192.0.2.7", false],
])("NO_PROXY=%s covers %s: %s", (NO_PROXY, target, covered) => {
  expect(proxyOf({ ...both, NO_PROXY }, target) === undefined).toBe(covered);
});

test.each([
  "http://me:hunter2@",
  "http://me:hunter2@proxy.test:port",
  "socks5://me:hunter2@proxy.test:1080",
  "http://me:123#hunter2@proxy.test",
  "http://me:123/hunter2@proxy.test",
])("the proxy address %s is refused without being quoted", (https_proxy) => {
  const read = () => readOutboundSettings({ https_proxy });
  expect(read).toThrow(/^Set https_proxy to an http or https address/);
  expect(read).not.toThrow(/hunter2/);
});

test("a CA file must be readable, and hold whole certificates", async () => {
  const folder = await mkdtemp(path.join(tmpdir(), "roundtrip-ca-"));
  onTestFinished(() => rm(folder, { recursive: true }));
  const pem = await readFile((await createAuthority(folder, ["x.test"])).file, "utf8");
  const file = path.join(folder, "bundle.pem");
  const read = () => readOutboundSettings({ NODE_EXTRA_CA_CERTS: file });

  expect(read).toThrow(`${file} cannot be read (ENOENT)`);
  await writeFile(file, "not a certificate");
  expect(read).toThrow("holds none");
  await writeFile(file, pem + pem.slice(0, 200));
  expect(read).toThrow("certificate 2 in");
  await writeFile(file, `# Our CA\r\n${pem.replaceAll("\n", "\r\n")}${pem}`);
  expect(read).not.toThrow();
});
