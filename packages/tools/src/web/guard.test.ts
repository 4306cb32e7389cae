import { expect, test } from "vitest";
import { openWeb, publicAddress, redirect } from "./fixture";
import { parsePrivateHost } from "./private-hosts";

const refused = { isError: true, summary: "Not a public address" };

test.each([
  ["127.0.0.1", "loopback"],
  ["2130706433", "loopback"],
  ["0x7f.1", "loopback"],
  ["0177.0.0.1", "loopback"],
  ["127.0.0.1.", "loopback"],
  ["[::1]", "loopback"],
  ["[::ffff:127.0.0.1]", "loopback"],
  ["10.1.2.3", "private"],
  ["172.31.0.1", "private"],
  ["192.168.0.1", "private"],
  ["100.64.0.1", "private"],
  ["[fd12::1]", "private"],
  ["[64:ff9b::10.0.0.1]", "private"],
  ["169.254.7.7", "link-local"],
  ["[fe80::1]", "link-local"],
  ["224.0.0.1", "multicast"],
  ["[ff02::1]", "multicast"],
  ["0", "reserved"],
  ["[::]", "reserved"],
  ["255.255.255.255", "reserved"],
  ["198.18.0.1", "reserved"],
  ["[::10.0.0.1]", "reserved"],
  ["[::ffff:0:10.0.0.1]", "reserved"],
  ["[64:ff9b:1::a00:1]", "reserved"],
  ["[2002:a00:1::]", "reserved"],
  ["[2001:0:1::1]", "reserved"],
  ["[fec0::1]", "reserved"],
])("%s is refused as %s, and never dialled", async (host, scope) => {
  const { fetch, dials } = await openWeb();
  expect(await fetch(`http://${host}/`)).toMatchObject({
    ...refused,
    text: expect.stringContaining(`a ${scope} address`),
  });
  expect(dials).toEqual([]);
});

test.each([publicAddress, "172.32.0.1", "2606:2800:21f::1", `64:ff9b::${publicAddress}`])(
  "%s is public",
  async (address) => {
    const { fetch, names, dials } = await openWeb();
    names.set("news.example", [address]);
    expect((await fetch("http://news.example:8080/")).text).toBe('{"ok":true}');
    expect(dials).toEqual([{ addresses: [address], port: 8080 }]);
  },
);

test("one private address among a name's is enough to refuse it, and is not told", async () => {
  const { fetch, names, dials } = await openWeb();
  names.set("news.example", [publicAddress, "10.9.8.7", "fe80::1%eth0"]);
  const output = await fetch("http://news.example/");
  expect(output).toMatchObject(refused);
  expect(output.text).not.toContain("10.9.8.7");
  expect(dials).toEqual([]);
});

test("the connection goes to the address that was checked, and the next one is checked anew", async () => {
  const { fetch, site, names, lookups, dials } = await openWeb();
  site.respond(() => {
    names.set("news.example", ["10.0.0.1"]);
    return redirect("/next");
  });
  expect(await fetch("http://news.example/")).toMatchObject(refused);
  expect(lookups).toEqual(["news.example", "news.example"]);
  expect(dials).toEqual([{ addresses: [publicAddress], port: 80 }]);
  expect(site.requests).toMatchObject([{ headers: { host: "news.example" } }]);
});

test.each([
  ["http://10.0.0.1/admin", /redirects to http:\/\/10.0.0.1\/admin\n.*private address/],
  ["//wiki.corp/", /wiki.corp leads to a private address/],
  ["file:///notes.txt", /Only addresses that start with http/],
  ["http://ana:word@other.example/", /cannot hold a user name/],
])("a redirect to %s is not followed", async (location, message) => {
  const { fetch, site, names, dials } = await openWeb();
  names.set("wiki.corp", ["10.0.0.2"]);
  site.script(redirect(location));
  expect(await fetch("http://news.example/")).toMatchObject({ isError: true, text: expect.stringMatching(message) });
  expect(dials).toHaveLength(1);
});

test.each([
  ["wiki.corp", "http://WIKI.corp:81/", true],
  ["wiki.corp.", "http://wiki.corp./", true],
  ["wiki.corp", "http://old.wiki.corp/", false],
  ["wiki.corp", "http://10.0.0.7/", false],
  ["wiki.corp:80", "http://wiki.corp/", true],
  ["wiki.corp:443", "http://wiki.corp/", false],
  ["*.wiki.corp", "http://old.wiki.corp/", true],
  ["*.wiki.corp", "http://wiki.corp/", false],
  ["*.ki.corp", "http://wiki.corp/", false],
  ["10.0.0.7", "http://wiki.corp/", true],
  ["10.0.0.7", "http://[::ffff:10.0.0.7]/", true],
  ["10.0.0.0/24:8080", "http://wiki.corp:8080/", true],
  ["10.0.0.0/24:8080", "http://wiki.corp/", false],
  ["10.0.1.0/24", "http://wiki.corp/", false],
  ["fd00::/8", "http://[fd00::7]/", true],
  ["fd00::/8", "http://wiki.corp/", false],
  ["[fd00::7]:81", "http://[fd00::7]:81/", true],
  ["fd00::7", "http://[fd00::8]/", false],
  ["bücher.corp", "http://bücher.corp/", true],
])("with %s listed, %s is fetched: %s", async (entry, url, isFetched) => {
  const { fetch, names, dials } = await openWeb({ privateHosts: [entry] });
  for (const name of ["wiki.corp", "wiki.corp.", "old.wiki.corp", "xn--bcher-kva.corp"]) names.set(name, ["10.0.0.7"]);
  expect(await fetch(url)).toMatchObject(isFetched ? { text: '{"ok":true}' } : refused);
  expect(dials).toHaveLength(isFetched ? 1 : 0);
});

test.each([
  "",
  "*",
  "*.",
  "http://wiki.corp",
  "wiki.corp/docs",
  "a b",
  "10.1",
  "010.0.0.1",
  "10.0.0.0/33",
  "10.0.0.*",
  "wiki:0",
  "wiki:70000",
])("%j is no entry for the list", (entry) => expect(parsePrivateHost(entry)).toBeUndefined());
