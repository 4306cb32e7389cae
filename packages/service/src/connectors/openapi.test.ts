import { gzipSync } from "node:zlib";
import { startMockConnector } from "@roundtrip/testkit";
import { expect, onTestFinished, test } from "vitest";
import { installed } from "../setup/fixture";
import { readOpenApi } from "./openapi";
import { getConnector } from "./operations";
import { ToolEntry } from "./schema";
import { toolWarnings } from "./warnings";

const document = {
  openapi: "3.1.0",
  servers: [{ url: "v1" }],
  paths: { "/orders": { get: {} }, "/a/../b": { get: {} } },
};
const packed = (bytes) => ({ gzip: gzipSync(bytes).toString("base64") });

async function withShop() {
  const [world, shop] = await Promise.all([installed(), startMockConnector()]);
  onTestFinished(() => shop.close());
  return { ...world, shop, read: (source) => readOpenApi.call(world.admin, { source }) };
}

test("an admin reads a document from text, an upload or an address, and is offered only what can be saved", async () => {
  const { shop, read, member } = await withShop();
  shop.script({ status: 302, headers: { location: "/api/openapi.json" } }, { body: document });
  const text = JSON.stringify(document);
  const fetched = await read({ url: ` ${shop.url}/spec ` });
  expect(fetched.operations).toMatchObject([
    { ok: true, endpoint: { name: "get_orders", idempotent: false, timeoutSeconds: 30 } },
    { ok: false, problem: expect.stringContaining("cannot have . or ..") },
  ]);
  expect(fetched.servers).toEqual([`${shop.url}/api/v1`]);
  expect(await read({ text })).toEqual({ ...fetched, servers: ["v1"] });
  expect(await read(packed(Buffer.from(`\ufeff${text}`, "utf16le")))).toEqual(await read({ text }));

  await expect(readOpenApi.call(member(), { source: { url: shop.url } })).rejects.toMatchObject({ code: "forbidden" });
  expect(shop.requests).toHaveLength(2);
});

function endless(response) {
  const pour = () => {
    while (!response.destroyed && response.write(" ".repeat(65_536)));
  };
  response.on("drain", pour);
  pour();
}

test("each way in which an address or an upload fails is named", async () => {
  const { shop, read } = await withShop();
  const other = await startMockConnector();
  const answers = [
    [{ status: 401 }, /401 Unauthorized.*needs a sign-in/],
    [{ status: 404 }, /404 Not Found.*Check the address/],
    [{ status: 302, headers: { location: `${other.url}/login` } }, `redirects to ${other.url}/login`],
    [{ body: "<!doctype html><title>Swagger UI</title>" }, "This is a web page"],
    [{ body: "not packed", headers: { "content-encoding": "gzip" } }, "did not arrive whole"],
    ["drop", "did not answer"],
    [endless, "larger than 20 MB"],
  ];
  for (const [answer, cause] of answers) {
    shop.script(answer);
    await expect(read({ url: shop.url })).rejects.toThrow(cause);
  }
  await other.close();
  expect(other.requests).toEqual([]);
  await expect(read({ url: other.url })).rejects.toThrow("could not be reached");
  await expect(read({ url: "openapi.json" })).rejects.toThrow("Give a whole http or https address");
  await expect(read({ url: shop.url.replace("//", "//me:pw@") })).rejects.toThrow("cannot hold a user name");
  await expect(read(packed(Buffer.alloc(21 * 1024 ** 2)))).rejects.toThrow("larger than 20 MB");
  await expect(read({ gzip: "AAAA" })).rejects.toThrow("not gzip");
});

test("a config file sets a tool's headers, body and lists, and a change to one of them alone is stored", async () => {
  const { admin, apply } = await installed();
  const config = (version) => `
connectors:
  - name: shop
    baseUrl: https://shop.test
    tools:
      - name: label
        method: PUT
        path: /labels?ids={ids}
        headers: { If-Match: "{etag}", X-Version: ${version} }
        bodyParameter: labels
        commaLists: [ids]
        input: { properties: { ids: { type: array }, etag: { type: string }, labels: { type: array } } }`;
  await apply(config("1"));
  await apply(config("2.0"));
  expect((await getConnector.call(admin, { name: "shop" })).tools).toMatchObject([
    { headers: { "If-Match": "{etag}", "X-Version": "2.0" }, bodyParameter: "labels", commaLists: ["ids"] },
  ]);
});

test("a tool's headers are no place for a credential, nor for one that Roundtrip sets", () => {
  const parse = (headers) => ToolEntry.safeParse({ name: "t", description: "T.", method: "GET", path: "/", headers });
  expect(parse({ Authorization: "Bearer abc" }).error.message).toContain("not encrypted");
  expect(parse({ Host: "shop.test" }).error.message).toContain("sets the header Host itself");
  expect(toolWarnings(parse({ "X-Api-Key": "abc" }).data)).toMatchObject([{ path: ["headers", "X-Api-Key"] }]);
});
