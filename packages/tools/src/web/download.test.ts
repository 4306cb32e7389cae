import { execFile } from "node:child_process";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import path from "node:path";
import { Readable } from "node:stream";
import { promisify } from "node:util";
import { brotliCompressSync, gzipSync } from "node:zlib";
import { createAuthority, startTlsFront } from "@roundtrip/testkit/network";
import { expect, onTestFinished, test } from "vitest";
import { limits } from "../limits";
import { openWeb, redirect } from "./fixture";

const url = "http://news.example/";
const failed = (message) => ({ isError: true, text: expect.stringMatching(message) });
const plain = { "content-type": "text/plain" };

test("redirects are followed without cookies, and the last address is told", async () => {
  const { fetch, site } = await openWeb();
  const unescaped = Buffer.from("http://other.example/café").toString("latin1");
  site.script({ status: 301, headers: { location: unescaped, "set-cookie": "id=1" } }, { body: "Open." });
  expect((await fetch(`${url}#top`)).text).toBe("[Redirected to http://other.example/caf%C3%A9 ]\nOpen.");
  expect(site.requests.map((request) => request.url)).toEqual(["/", "/caf%C3%A9"]);
  for (const name of ["cookie", "authorization", "referer"]) expect(site.requests[1].headers).not.toHaveProperty(name);
});

test("a loop of redirects ends", async () => {
  const { fetch, site } = await openWeb();
  site.respond(() => redirect("/"));
  expect(await fetch(url)).toMatchObject(failed(/redirects more than 10 times/));
  expect(site.requests).toHaveLength(limits.webRedirectsMax + 1);
});

test.each([
  [{ status: 404 }, /news.example answered HTTP 404 Not Found. Check the address/],
  [{ status: 403 }, /needs a sign-in/],
  [{ status: 429 }, /fewer requests/],
  [{ status: 503 }, /has a fault/],
  [{ status: 302 }, /HTTP 302/],
  ["drop", /gave no answer/],
  [(response) => response.writeHead(200, plain).write("Half", () => response.destroy()), /broke off/],
  [{ headers: { "content-encoding": "gzip" }, body: "This is not gzip." }, /could not be unpacked/],
])("the answer %j fails with its cause", async (answer, message) => {
  const { fetch, site } = await openWeb();
  site.script(answer);
  expect(await fetch(url)).toMatchObject(failed(message));
});

test("an unknown host, a closed port and a mail server's port are named", async () => {
  const { fetch, site } = await openWeb();
  await site.close();
  expect(await fetch("http://nowhere.test/")).toMatchObject(failed(/No address was found for nowhere.test/));
  expect(await fetch(url)).toMatchObject(failed(/ECONNREFUSED/));
  expect(await fetch("http://news.example:25/")).toMatchObject(failed(/port .* refuse to use/));
});

function* endless() {
  for (;;) yield Buffer.alloc(65_536, "a");
}
const gigabyteGzipped = Buffer.concat(Array(1024).fill(gzipSync(Buffer.alloc(2 ** 20, "a"))));

test.each([
  ["endless", plain, endless(), /had not ended after 20 MB/],
  ["1 GB", { "content-length": 2 ** 30 }, endless(), /has 1,024 MB, which is over the limit of 20 MB/],
  ["gzip bomb", { "content-encoding": "gzip" }, [gigabyteGzipped], /unpacks to more than 20 MB/],
  ["video", { "content-type": "video/mp4" }, endless(), /The answer is video\/mp4. Only web pages/],
])("an answer that is %s is given up, and its connection closed", async (_name, headers, chunks, message) => {
  const { fetch, site } = await openWeb();
  site.script((response) => Readable.from(chunks).pipe(response.writeHead(200, headers)));
  expect(await fetch(url)).toMatchObject(failed(message));
  await site.requests[0].closed;
});

test.each([
  ["gzip", gzipSync],
  ["br", brotliCompressSync],
])("%s is unpacked", async (encoding, pack) => {
  const { fetch, site } = await openWeb();
  site.script({ headers: { "content-encoding": encoding }, body: pack("Packed.") });
  expect((await fetch(url)).text).toBe("Packed.");
});

function trickle(response) {
  const timer = setInterval(() => response.write("a"), 10);
  response.writeHead(200, plain).on("close", () => clearInterval(timer));
}

test.each([
  ["silent", "hold", /had not answered after 2 s/],
  ["trickling", trickle, /began to answer, but had not finished after 2 s/],
])("a %s server runs out of time", async (_name, answer, message) => {
  const { fetch, site } = await openWeb({ timeoutMs: 2_000 });
  site.script(answer);
  expect(await fetch(url)).toMatchObject(failed(message));
});

test.each([["hold"], [trickle]])("Stop ends the call and closes the connection: %#", async (answer) => {
  const { fetch, site } = await openWeb();
  const stop = new AbortController();
  site.script(answer);
  const fetching = fetch(url, {}, { signal: stop.signal });
  const { closed } = await site.received(1);
  stop.abort(new Error("Stopped"));
  await expect(fetching).rejects.toThrow("Stopped");
  await closed;
});

test("over TLS, the certificate must be trusted and for the name, whatever address was dialled", async () => {
  const folder = await mkdtemp(path.join(tmpdir(), "roundtrip-web-"));
  onTestFinished(() => rm(folder, { recursive: true }));
  const authority = await createAuthority(folder, ["news.example", "127.0.0.1"]);
  const { site } = await openWeb();
  const front = await startTlsFront(authority, Number(new URL(site.url).port));
  onTestFinished(() => front.close());
  const { fetch } = await openWeb({ serverPort: front.port });
  expect(await fetch("https://news.example/")).toMatchObject(
    failed(/certificate of news.example.*NODE_EXTRA_CA_CERTS/),
  );

  // Node reads the CAs that it trusts only when it starts.
  const script = `
    import { systemNetwork } from "./network.ts";
    import { get } from "./request.ts";
    const network = { ...systemNetwork, proxyFor() {} };
    const done = new AbortController();
    for (const host of ["news.example", "other.example"]) {
      const url = new URL("https://" + host + ":${front.port}");
      const getting = get(network, { url, accept: "*/*", addresses: ["127.0.0.1"], signal: done.signal });
      console.log(await getting.then((response) => response.text(), (error) => error.cause.code));
    }
    done.abort();`;
  const { stdout } = await promisify(execFile)(
    process.execPath,
    ["--import=tsx", "--input-type=module", "-e", script],
    {
      cwd: import.meta.dirname,
      env: { NODE_EXTRA_CA_CERTS: authority.file },
    },
  );
  expect(stdout).toBe('{"ok":true}\nERR_TLS_CERT_ALTNAME_INVALID\n');
});
