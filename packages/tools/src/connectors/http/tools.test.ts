import { createGzip, gzipSync } from "node:zlib";
import { checkArguments, secretPlaceholder } from "@roundtrip/harness";
import { startMockConnector } from "@roundtrip/testkit";
import fc from "fast-check";
import iconv from "iconv-lite";
import { Agent, fetch } from "undici";
import { expect, onTestFinished, test, vi } from "vitest";
import { limits } from "../../limits";
import { prepareRequest } from "./request";
import { httpTool } from "./tools";

const token = "tok/en+0123456789=&x";
const key = "0b1e7c52-5d0a-5a53-9a0c-3f6f2f1f7a11";
// The client that the service uses. The one built into Node 20 takes a cut answer for a whole one.
const dispatcher = new Agent();
const network = {
  fetch: (url, init) => fetch(url, { ...init, dispatcher }),
  wasNeverSent: (error) => error.cause?.code === "ECONNREFUSED",
};
const endpoint = { name: "t", description: "", input: { type: "object" }, idempotent: false, timeoutSeconds: 30 };

async function openShop(headers = { Authorization: `Bearer ${token}` }) {
  const shop = await startMockConnector();
  onTestFinished(() => shop.close());
  const connector = { name: "shop", baseUrl: `${shop.url}/api`, headers };
  const statuses = [];
  const watched = async (...request) => {
    const response = await network.fetch(...request);
    statuses.push(response.status);
    return response;
  };
  const tool = (route, more) => {
    const [method, path] = route.split(" ");
    return httpTool(connector, { ...endpoint, method, path, ...more }, { ...network, fetch: watched });
  };
  const call = (route, inputText = "{}", { signal = new AbortController().signal, ...more } = {}) =>
    tool(route, more).run(JSON.parse(inputText), { signal, inputText, idempotencyKey: key, mask: (text) => text });
  return { shop, tool, call, statuses };
}

/** Makes a call whose timer fires at the moment that `reached` resolves, however slow the machine is. */
async function timeOutOnce(reached, call, route) {
  const timers = vi.spyOn(globalThis, "setTimeout");
  const calling = call(route, "{}", { timeoutSeconds: 599 });
  const [fire] = timers.mock.calls.find(([, ms]) => ms === 599_000);
  timers.mockRestore();
  await reached();
  fire();
  return calling;
}

function pourInto(stream, chunk) {
  const pour = () => {
    while (!stream.destroyed && stream.write(chunk));
  };
  stream.on("drain", pour);
  pour();
}

test("only a GET is a read, and the harness waits longer than the tool does", async () => {
  const { tool } = await openShop();
  expect(tool("GET /a/{id}")).toMatchObject({ name: "shop__t", ruleName: "shop.t", effect: "read" });
  expect(tool("GET /a/{id}?b={b}").inputSchema.required).toEqual(["id"]);
  expect(tool("GET /a?q=org:acme+{q}&b={b}&c={from}{to}").inputSchema.required).toEqual(["q", "from", "to"]);
  expect(tool("PUT /a")).toMatchObject({ effect: "outside", idempotent: false });
  expect(tool("POST /a", { idempotent: true })).toMatchObject({ effect: "outside", idempotent: true });
  expect(tool("GET /a").timeoutMs).toBeGreaterThan(30_000);
});

test.each([
  ["GET /orders/{id}", '{"id":"a/b?c#d %é"}', "/api/orders/a%2Fb%3Fc%23d%20%25%C3%A9", ""],
  [
    "GET /s?v=2",
    '{"q":"a&b=c","tag":["x",1],"n":null,"f":{"a":true}}',
    "/api/s?v=2&q=a%26b%3Dc&tag=x&tag=1&f=%7B%22a%22%3Atrue%7D",
    "",
  ],
  [
    "GET /o/{id}",
    '{"id":9007199254740993,"n":[12345678901234567890]}',
    "/api/o/9007199254740993?n=12345678901234567890",
    "",
  ],
  [
    "POST /o/{id}",
    '{"id":"7", "a":{"n":9007199254740993,"p":1.50},"s":"\\"1\\" 2"}',
    "/api/o/7",
    '{"a":{"n":9007199254740993,"p":1.50},"s":"\\"1\\" 2"}',
  ],
  ["POST /o", '{"a":{"n":5000,"n":5},"__proto__":1}', "/api/o", '{"a":{"n":5},"__proto__":1}'],
  ["POST /o?notify={notify}&tag={tags}", '{"tags":["a","$&"]}', "/api/o?tag=a&tag=%24%26", "{}"],
  ["DELETE /o/{id}?force={force}", '{"id":1,"force":true}', "/api/o/1?force=true", ""],
  ["GET /s?q=org:acme+{term}&page={page}&tag={tags}", '{"term":"a b","tags":[]}', "/api/s?q=org:acme+a%20b", ""],
  ["GET /s?filter[status]={status}", '{"status":"open"}', "/api/s?filter[status]=open", ""],
  ["POST /o/{id}", '{"id":1e3,"a":1e3}', "/api/o/1000", '{"a":1e3}'],
  [
    "GET /o",
    '{"n":[-1.50E-3,1.25e1,0e2,9.007199254740993e15,"1e3"]}',
    "/api/o?n=-0.0015&n=12.5&n=0&n=9007199254740993&n=1e3",
    "",
  ],
  ["DELETE /o/{id}", '{"id":1,"reason":"x"}', "/api/o/1", '{"reason":"x"}'],
])("%s with %s arrives as it was judged", async (route, inputText, url, body) => {
  const { shop, call } = await openShop();
  expect(await call(route, inputText)).toMatchObject({ text: '{"ok":true}', isError: false });
  const idempotencyKey = route.startsWith("GET") ? null : key;
  expect(shop.requests).toMatchObject([{ url, body, idempotencyKey, headers: { authorization: `Bearer ${token}` } }]);
});

test.each([
  ...['""', '"."', '".."', "null", "[]", "{}"].map((id) => ["POST /orders/{id}/refund", `{"id":${id}}`]),
  ["POST /orders/{id}/refund", "{}"],
  ["POST /orders/{id}.", '{"id":"."}'],
  ["GET /orders?tenant=ours", '{"Tenant":"theirs"}'],
  ["GET /orders?tenant=ours", '{"tenant[]":"theirs"}'],
  ["GET /orders?filter[tenant]=ours", '{"filter":"theirs"}'],
  ["POST /orders?tenant=ours", '{"tenant":"theirs"}'],
  ...["{}", '{"term":null}', '{"term":[]}', '{"term":[null]}'].map((input) => ["GET /s?q=org:acme+{term}", input]),
  ["GET /s?range={from}..{to}", '{"from":1}'],
  ["DELETE /orders?customer={ids}", '{"ids":[]}'],
  ["POST /orders/{id}", '{"id":1e-999999999}'],
  ["PUT /settings", `{"hooks":[{"key":"Bearer ${secretPlaceholder}"}]}`],
  ["PUT /settings?key={key}", `{"key":"${secretPlaceholder.replace("[", "\\u005b")}"}`],
])("%s with %s is not sent", async (route, inputText) => {
  const { shop, call } = await openShop();
  const delivery = route.startsWith("GET") ? undefined : "unsent";
  expect(await call(route, inputText)).toMatchObject({
    isError: true,
    delivery,
    text: expect.stringContaining("Nothing was sent"),
  });
  expect(shop.requests).toEqual([]);
});

test.each(["GET /orders", "GET /orders?customer={ids}", "DELETE /orders?customer={ids}"])(
  "%s is not sent without a value for a required filter",
  async (route) => {
    const { shop, call } = await openShop();
    for (const inputText of ['{"ids":null}', '{"ids":[]}']) {
      expect((await call(route, inputText, { input: { required: ["ids"] } })).text).toMatch(/^"ids" is required/);
    }
    expect(shop.requests).toEqual([]);
  },
);

test("a number keeps its value in an address, without an exponent", () => {
  const connector = { name: "shop", baseUrl: "https://shop.test", headers: {} };
  fc.assert(
    fc.property(fc.double({ noNaN: true, noDefaultInfinity: true }), (id) => {
      const context = { inputText: `{"id":${id.toExponential()}}`, idempotencyKey: key };
      const { url } = prepareRequest(connector, { ...endpoint, method: "GET", path: "/{id}" }, context).request;
      const written = url.split("/").at(-1);
      expect(written).toMatch(/^-?(0|[1-9]\d*)(\.\d*[1-9])?$/);
      expect(Number(written)).toBe(id || 0);
    }),
    { seed: 1, numRuns: 300 },
  );
});

test("a number beyond a double's range fits no schema of numbers", () => {
  const inputSchema = { properties: { amount: { type: "number" }, id: { type: "integer" } } };
  const fits = (inputText) => checkArguments(inputText, { inputSchema }).ok;
  expect(['{"amount":1e999}', '{"id":-1e999}', '{"id":1e3}'].map(fits)).toEqual([false, false, true]);
});

test("a connector that declares a form is sent one, or nothing", async () => {
  const type = "application/x-www-form-urlencoded; charset=utf-8";
  const { shop, call } = await openShop({ "Content-Type": type });
  await call("POST /o/{id}", '{"id":1,"note":"a&b=é+","tag[]":["x",1e3],"now":true}');
  for (const value of ['{"b":1}', "[[1]]", "[]", "null"]) {
    const refused = { delivery: "unsent", text: expect.stringMatching(/^"a" is sent in a form/) };
    expect(await call("POST /o", `{"a":${value}}`)).toMatchObject(refused);
  }
  const body = "note=a%26b%3D%C3%A9%2B&tag%5B%5D=x&tag%5B%5D=1000&now=true";
  expect(shop.requests).toMatchObject([{ body, headers: { "content-type": type } }]);
});

test("no value changes the path around it", () => {
  const connector = { name: "shop", baseUrl: "https://shop.test/api", headers: {} };
  const text = fc.string({ unit: fc.constantFrom(..."./\\%2eE?#;@: \t\n{}$é") });
  fc.assert(
    fc.property(text, (id) => {
      const context = { inputText: JSON.stringify({ id }), idempotencyKey: key };
      const prepared = prepareRequest(connector, { ...endpoint, method: "POST", path: "/o/{id}/x" }, context);
      expect(prepared.ok).toBe(!["", ".", ".."].includes(id));
      if (!prepared.ok) return;
      expect(prepared.request.url.split("/").map(decodeURIComponent)).toEqual([
        "https:",
        "",
        "shop.test",
        "api",
        "o",
        id,
        "x",
      ]);
    }),
    { seed: 1, numRuns: 1_000 },
  );
});

test.each([
  ["a dropped connection", "drop", /did not answer/],
  ...[301, 302].map((status) => [`a ${status}`, { status }, /may mean that the action is done/]),
  ["a gateway's 502", { status: 502 }, /may have arrived/],
  ["a gateway's 504", { status: 504 }, /may have arrived/],
])("%s leaves an action unanswered, and it is not sent again", async (_, answer, text) => {
  const { shop, call } = await openShop();
  shop.respond(() => answer);
  const result = await call("POST /a");
  expect(result).toMatchObject({ isError: true, delivery: "unanswered", text: expect.stringMatching(text) });
  await (await shop.received(1)).closed;
  expect(shop.requests).toHaveLength(1);
  expect(await call("GET /a")).toMatchObject({ isError: true, delivery: undefined });
});

test("a timeout leaves an action unanswered, closes its connection, and it is not sent again", async () => {
  const { shop, call } = await openShop();
  shop.respond(() => "hold");
  const result = await timeOutOnce(() => shop.received(1), call, "POST /a");
  expect(result).toMatchObject({ isError: true, delivery: "unanswered", text: expect.stringMatching(/after 599 s/) });
  await shop.requests[0].closed;
  expect(shop.requests).toHaveLength(1);
  const read = await call("GET /a", "{}", { timeoutSeconds: 0.05 });
  expect(read).toMatchObject({ isError: true, delivery: undefined, text: expect.stringMatching(/after 0.05 s/) });
});

test.each([307, 308, 400, 401, 404, 409, 429, 500, 503])(
  "%i is an answer, which the model gets to read",
  async (status) => {
    const { shop, call } = await openShop();
    shop.respond(() => ({ status, headers: { "retry-after": "7" }, body: { error: "Why not" } }));
    const { text, ...rest } = await call("POST /a");
    expect(rest).toMatchObject({ isError: true, delivery: undefined });
    expect(text).toMatch(new RegExp(`^HTTP ${status} .*retry-after: 7.*Why not`, "s"));
    expect(shop.requests).toHaveLength(1);
  },
);

test.each([
  ["breaks off", (response) => response.writeHead(201).write("{", () => response.destroy())],
  ["never ends", (response) => response.writeHead(201).write("{")],
  ["cannot be unpacked", { status: 201, headers: { "content-encoding": "gzip" }, body: "plain" }],
])("an action whose answer %s after its status was accepted", async (fault, answer) => {
  const { shop, call, statuses } = await openShop();
  shop.respond(() => answer);
  const hasStatus = () => expect.poll(() => statuses.pop()).toBe(201);
  const send = (route) => (fault === "never ends" ? timeOutOnce(hasStatus, call, route) : call(route));
  expect(await send("POST /a")).toMatchObject({
    isError: false,
    delivery: undefined,
    text: expect.stringMatching(/Do not send it again/),
  });
  expect(await send("GET /a")).toMatchObject({ isError: true, summary: "HTTP 201 Created" });
});

test("no connection is used twice, so an idle one that the server closes cannot lose an action", async () => {
  const { shop, call } = await openShop();
  const sockets = new Set();
  shop.respond(() => (response) => {
    sockets.add(response.socket);
    response.writeHead(200, { connection: "keep-alive" }).end("ok");
  });
  for (const route of ["GET /a", "POST /a", "GET /a", "POST /a"]) await call(route);
  expect(sockets.size).toBe(4);
});

test("stopping closes the connection", async () => {
  const { shop, call } = await openShop();
  const controller = new AbortController();
  shop.script("hold");
  const calling = call("POST /a", "{}", { signal: controller.signal });
  const { closed } = await shop.received(1);
  controller.abort();
  await expect(calling).rejects.toThrow();
  await closed;
});

test("a redirect is followed only for a read, within its origin, and not for ever", async () => {
  const { shop, call } = await openShop();
  const { shop: elsewhere } = await openShop();
  const to = (location, status = 307) => ({ status, headers: { location } });
  shop.script(to("/moved"), { body: "here" }, to(elsewhere.url), to("/moved"), to("/orders/1", 303));
  expect(await call("GET /a")).toMatchObject({ text: "here" });
  expect(await call("GET /a")).toMatchObject({ isError: true, text: expect.stringContaining(elsewhere.url) });
  expect(await call("POST /a")).toMatchObject({ isError: true, text: expect.stringContaining("never redirected") });
  expect(await call("POST /a")).toMatchObject({ isError: false, text: expect.stringContaining("/orders/1") });
  expect([shop.requests.length, elsewhere.requests.length]).toEqual([5, 0]);

  shop.respond(() => to("/again"));
  expect(await call("GET /a")).toMatchObject({ isError: true });
  expect(shop.requests).toHaveLength(5 + 1 + limits.redirectsMax);
});

test.each(["identity", "gzip"])("an endless answer in %s is cut, in whole characters and secrets", async (coding) => {
  const { shop, call } = await openShop();
  shop.script((response) => {
    response.writeHead(200, { "content-encoding": coding });
    const stream = coding === "gzip" ? createGzip() : response;
    if (stream !== response) stream.pipe(response).once("close", () => stream.destroy());
    pourInto(stream, `${token}€€€`.repeat(1_000));
  });
  const { text } = await call("GET /a");
  expect(text).toMatch(/^HTTP 200 OK\nThe answer is over 5 MB/);
  expect(text).not.toMatch(/tok\/|\ufffd|â/);
  await shop.requests[0].closed;
});

test.each([
  ["text/csv; charset=Shift_JIS", iconv.encode("注文", "shift_jis"), "注文"],
  ['text/plain; charset="ISO-8859-1"', iconv.encode("5 € für", "windows-1252"), "5 € für"],
  ["text/plain; charset=utf-16le", iconv.encode("注文です", "utf-16le"), "注文です"],
  ["text/plain; charset=iso-8859-1", Buffer.from("\ufeffZoë"), "Zoë"],
  ["application/octet-stream; charset=nonsense", Buffer.from("Zoë"), "Zoë"],
  ["application/json", '{"id":9007199254740993}', '{"id":9007199254740993}'],
  ["text/plain", "", "HTTP 200 OK"],
  ["text/html", "%PDF-1.7 text", expect.stringContaining("not shown: a PDF document, 13 bytes")],
  ["image/bmp", "BM", expect.stringContaining("not shown: image/bmp")],
  ["application/gzip; charset=utf-8", gzipSync("some text"), expect.stringContaining("not shown: application/gzip")],
])("an answer in %s is read as text, or else named", async (type, body, text) => {
  const { shop, call } = await openShop();
  shop.script({ headers: { "content-type": type }, body });
  expect(await call("GET /a")).toMatchObject({ text });
});

test("credentials do not come back in any spelling, and harmless headers do", async () => {
  const basic = Buffer.from("robot:a-long-password").toString("base64");
  const { shop, call } = await openShop({
    "X-Key": token,
    Authorization: `Basic ${basic}`,
    Cookie: "a=1; session=0123456789abcdef",
    "X-Auth": "ApiKey after-any-word",
    "X-Pair": "app1:after-the-colon",
    From: "support@shop.test",
    Referer: "https://shop.test/",
    Accept: "application/vnd.shop+json",
  });
  const echoes = [
    ...[token, encodeURIComponent(token), token.replace("/", "\\/"), token.replace("&", "\\u0026")],
    ...[basic, encodeURIComponent(basic), "a-long-password", "0123456789abcdef", "after-any-word", "after-the-colon"],
    ...[token.replace("&", "&amp;"), "tok&#x2F;en+0123456789&#x3D;&amp;x", "tok/en&#43;0123456789=&amp;x"],
  ];
  const harmless = "application/vnd.shop+json support@shop.test https://shop.test/";
  const location = `/login?key=${encodeURIComponent(token)}`;
  shop.script({ status: 401, headers: { location }, body: `${echoes.join(" ")} ${harmless}` });
  const { text } = await call("GET /a");
  expect(text).toContain(`location: /login?key=${secretPlaceholder}`);
  expect(text).toContain(`\n${echoes.map(() => secretPlaceholder).join(" ")} ${harmless}`);
});
