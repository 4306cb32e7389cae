import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { gzipSync } from "node:zlib";
import { listenOnLoopback } from "@roundtrip/testkit/network";
import { expect, onTestFinished, test } from "vitest";
import { openOutbound } from "./outbound";
import { wasNeverSent } from "./outbound-failure";
import { plainFetch } from "./plain-fetch";

async function serve(answer) {
  const server = createServer(async (request, response) => answer(response, await text(request), request));
  const { port, close } = await listenOnLoopback(server);
  onTestFinished(close);
  const send = openOutbound({}, plainFetch);
  return {
    server,
    close,
    post: (init) => send(`http://127.0.0.1:${port}/a?b=c`, { method: "POST", body: "é😀", ...init }),
  };
}

test("the body, the address and the headers arrive, and the reply's come back", async () => {
  const { post } = await serve((response, body, { url, headers }) => {
    response.writeEarlyHints({ link: "</a>; rel=preload" });
    response.writeHead(429, { "x-twice": ["1", "2"] }).end(JSON.stringify({ body, url, key: headers.authorization }));
  });
  const response = await post({ headers: { authorization: "Bearer key\n" } });
  expect([response.status, response.headers.get("x-twice")]).toEqual([429, "1, 2"]);
  expect(await response.json()).toEqual({ body: "é😀", url: "/a?b=c", key: "Bearer key" });
});

test.each([
  ["a redirect is not followed", (response) => response.writeHead(307, { location: "/b" }).end("moved"), 307, "moved"],
  ["a reply with no body is empty", (response) => response.writeHead(204).end(), 204, ""],
  [
    "a compressed reply is unpacked",
    (response) => response.writeHead(200, { "content-encoding": "gzip" }).end(gzipSync("words")),
    200,
    "words",
  ],
])("%s", async (_, answer, status, body) => {
  const response = await (await serve(answer)).post();
  expect([response.status, await response.text()]).toEqual([status, body]);
});

test("what arrived before a connection broke can be read, and then the read fails", async () => {
  const { post, server } = await serve((response) => response.write("half", () => response.destroy()));
  const closed = once(server, "connection").then(([socket]) => once(socket, "close"));
  const reader = (await post()).body.getReader();
  await closed;
  // A whole exchange later, this process has seen the break too.
  await (await (await serve((response) => response.end())).post()).text();
  expect(Buffer.from((await reader.read()).value).toString()).toBe("half");
  await expect(reader.read()).rejects.toThrow();
});

test.each(["before", "after"])(
  "an abort %s the headers closes the connection, and counts as perhaps sent",
  async (when) => {
    const controller = new AbortController();
    let closed;
    const { post } = await serve((response) => {
      closed = once(response, "close");
      if (when === "before") controller.abort();
      else response.write("half");
    });
    const error = await post({ signal: controller.signal })
      .then((response) => Promise.all([response.text(), controller.abort()]))
      .catch((thrown) => thrown);
    expect([error.name, wasNeverSent(error)]).toEqual(["AbortError", false]);
    await closed;
  },
);

test("a request that is aborted before it has a connection, or gets none, was never sent", async () => {
  const received = [];
  const { post, close } = await serve((response, body) => response.end(`${received.push(body)}`));
  const controller = new AbortController();
  const sending = post({ signal: controller.signal, body: "aborted" }).catch((thrown) => thrown);
  controller.abort();
  expect(wasNeverSent(await sending)).toBe(true);
  await (await post({ body: "next" })).text();
  expect(received).toEqual(["next"]);

  const unreachable = await serve(() => {});
  await Promise.all([close(), unreachable.close()]);
  expect(wasNeverSent(await unreachable.post().catch((thrown) => thrown))).toBe(true);
});
