import { startMockConnector } from "@roundtrip/testkit";
import { startMockMcp } from "@roundtrip/testkit/mcp";
import { describe, expect, onTestFinished, test } from "vitest";
import { lower } from "../fixture";
import { limits } from "../limits";
import { httpTool } from "./http/tools";
import { openServer } from "./mcp/fixture";
import { outputOf } from "./mcp/result";
import { describeMcpTool } from "./mcp/tools";
import { toolProblem } from "./mcp/vetting";
import { downloadOpenApi } from "./openapi/download";
import { read, readOne, taking } from "./openapi/fixture";

const network = { fetch, wasNeverSent: () => false };
const text = (length) => "a".repeat(length);
const nested = (levels, wrap, innermost) => Array.from({ length: levels }).reduce(wrap, innermost);

async function started(starting) {
  const server = await starting;
  onTestFinished(() => server.close());
  return server;
}

test("a read follows five redirects, and says so at a sixth", async () => {
  const shop = await started(startMockConnector());
  const endpoint = { name: "t", method: "GET", path: "/a", input: { type: "object" }, timeoutSeconds: 30 };
  const tool = httpTool({ name: "shop", baseUrl: shop.url, headers: {} }, endpoint, network);
  async function readAfter(redirects) {
    shop.script(...Array(redirects).fill({ status: 307, headers: { location: "/a" } }), { body: "Here." });
    return (await tool.run({}, { signal: new AbortController().signal, inputText: "{}", mask: String })).text;
  }
  expect(await readAfter(limits.redirectsMax)).toBe("Here.");
  expect(await readAfter(limits.redirectsMax + 1)).toContain("at most 5 times");
});

describe("OpenAPI", () => {
  test("a document's size, when it is downloaded", async () => {
    lower(limits.openApi, { bytesMax: 100 });
    const site = await started(startMockConnector());
    site.script({ body: text(100) }, { body: text(101) });
    expect((await downloadOpenApi(network, site.url, 30)).ok).toBe(true);
    expect((await downloadOpenApi(network, site.url, 30)).problem).toMatch(/^The document is larger than \d+ MB/);
  });

  test.each([
    ["an alias", "y: *pair\nz: *one"],
    ["a plain value", "y: *pair\nz: 1"],
  ])("a document's values, when the one too many is %s", async (_, end) => {
    lower(limits.openApi, { yamlValuesMax: 11 });
    const start = "openapi: 3.0.3\npaths: { /a: { get: {} } }\nx: &pair [&one 1, 2]\n";
    expect((await read(`${start}y: *pair`)).operations).toHaveLength(1);
    await expect(read(start + end)).rejects.toThrow("over 11 values");
  });

  test("an operation's path", async () => {
    const withPathOf = (length) => readOne(`GET /${text(length - 1)}`, {});
    expect((await withPathOf(limits.openApi.pathCharsMax)).ok).toBe(true);
    expect((await withPathOf(limits.openApi.pathCharsMax + 1)).problem).toContain("the limit is 2,000 characters");
  });

  test("what lies deeper than a schema's eighth level is left open", async () => {
    async function importOf(levels) {
      const schema = nested(levels, (inner) => ({ properties: { inner } }), { type: "boolean" });
      const { endpoint, notes } = await readOne("POST /a", taking(schema));
      return [JSON.stringify(endpoint.input).includes("boolean"), notes];
    }
    expect(await importOf(limits.openApi.schemaLevelsMax)).toEqual([true, []]);
    expect(await importOf(limits.openApi.schemaLevelsMax + 1)).toEqual([
      false,
      [expect.stringContaining("deeper than level 8 is left open")],
    ]);
  });

  test("a parameter's description is cut to 300 characters", async () => {
    const parameters = [300, 301].map((length) => ({ in: "query", name: `p${length}`, description: text(length) }));
    expect((await readOne("GET /a", { parameters })).endpoint.input.properties).toMatchObject({
      p300: { description: text(300) },
      p301: { description: `${text(298)} …` },
    });
  });
});

describe("MCP", () => {
  const listed = { name: "a", description: "", input: {} };

  test.each([
    ["new", "server/discover"],
    ["old", "initialize"],
    ["new", "tools/list"],
  ])("a server on the %s protocol that never answers %s is given up", async (protocol, method) => {
    const mock = await started(startMockMcp({ tools: [], protocol }));
    lower(limits, { mcpConnectMs: 50 });
    mock.intercept([method], () => {});
    await expect(openServer(mock).list()).rejects.toThrow("did not answer in time");
  });

  test("a tool whose name or definition is too long is listed with the reason", async () => {
    const tools = [{ name: text(128) }, { name: "b".repeat(129) }, { name: "c", description: text(250_000) }];
    const listing = await openServer(await started(startMockMcp({ tools }))).list();
    expect(listing.tools.map((tool) => [tool.name, toolProblem(tool)])).toEqual([
      [text(128), undefined],
      [`${"b".repeat(127)}…`, "Its name is over 128 characters."],
      ["c", "Its definition is over 250,000 characters."],
    ]);
  });

  test("a schema's size and levels", () => {
    const problemOf = (input) => toolProblem({ ...listed, input });
    const sized = (length) => ({ $comment: text(length - '{"$comment":""}'.length) });
    expect(problemOf(sized(limits.mcpSchemaCharsMax + 1))).toBe("Its input schema is over 100,000 characters.");
    const deep = (levels) => nested(levels, (not) => ({ not }), false);
    expect(problemOf(deep(limits.mcpSchemaLevelsMax))).toBeUndefined();
    expect(problemOf(deep(limits.mcpSchemaLevelsMax + 1))).toBe("Its input nests over 40 levels deep.");
  });

  test("a schema's size, once its references are written out", () => {
    const uses = { a: { $ref: "#/$defs/long" }, b: { $ref: "#/$defs/long" } };
    const input = { properties: uses, $defs: { long: { const: text(limits.mcpSchemaCharsMax / 2) } } };
    expect(toolProblem({ ...listed, input })).toBe("Its input schema is over 100,000 characters.");
  });

  test("the harness is told to end a call after an hour, whatever the connector's timeout", () => {
    expect(describeMcpTool({ name: "wiki", timeoutSeconds: 600 }, { listed }).timeoutMs).toBe(limits.mcpCallMsMax);
  });

  test("a result's sixth picture is named, and not shown", async () => {
    const content = Array(limits.picturesPerReadMax + 1).fill({ type: "image", mimeType: "image/png", data: "AAAA" });
    const documents = { run: async ({ bytes }) => ({ mediaType: "image/png", content: bytes }) };
    const output = await outputOf({ content }, listed, { documents });
    expect(output.images).toHaveLength(5);
    expect(output.text).toMatch(/\[Picture 5\]\n\n\[Not shown: .* One result shows 5 pictures.\]$/);
  });
});
