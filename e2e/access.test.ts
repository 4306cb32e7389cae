import { readdir } from "node:fs/promises";
import { afterAll, beforeAll, expect, test } from "vitest";
import { answersGet, call, isTrpc, realRoutes } from "./access/call";
import { openScene, type Scene } from "./access/scene";
import { table } from "./access/table";
import { absentId, clientOf } from "./api-fixtures";

const cases = table.flatMap((row) =>
  row.routes.map((route) => ({ ...row, route, title: row.of ? `${route}, for ${row.of},` : route })),
);

let scene: Scene;

beforeAll(async () => {
  scene = await openScene();
});

afterAll(() => scene?.close());

test("the table has every route, and no other", async () => {
  expect([...new Set(cases.map(({ route }) => route))].sort()).toEqual(realRoutes.toSorted());

  // Anything that Next answers by itself would be in neither list. Signing in has tests of its own.
  const files = await readdir(new URL("../apps/web/app", import.meta.url), { recursive: true });
  expect(files.filter((name) => /route\.tsx?$/.test(name)).sort()).toEqual([
    "api/[[...route]]/route.ts",
    "api/auth/[...nextauth]/route.ts",
    "api/trpc/[trpc]/route.ts",
  ]);
});

test("no write is routed under GET", () => {
  expect(cases.filter(({ route, writes }) => writes && answersGet(route)).map(({ route }) => route)).toEqual([]);
});

test.each(cases.map((each) => [each.title, each]))("%s answers each person as the table says", async (_, row) => {
  const { route, writes } = row;
  const { url } = scene.product;
  const statuses = { ...row.statuses, "a wrong token": row.statuses.nobody };
  // As they are used: tRPC by the browser, and REST by scripts.
  const clients = {
    ...(isTrpc(route) ? scene.byCookie : scene.byToken),
    nobody: clientOf(url),
    "a wrong token": clientOf(url, { authorization: "Bearer rt_wrong" }),
  };
  const everyone = Object.keys(statuses);
  const allowed = everyone.filter((who) => statuses[who] === 200);
  const expectStatus = async (status, client, what, given = input) => {
    const reply = await call(url, client, route, given);
    expect.soft(reply.status, `${what}: ${reply.error}`).toBe(status);
    return reply;
  };

  // The refusals come first. The first success then shows that they were not of bad input, and used nothing up.
  let input = await row.input(writes ? scene : scene.forReading);
  for (const who of everyone.filter((who) => !allowed.includes(who))) {
    const refusal = await expectStatus(statuses[who], clients[who], who);
    if (who !== "stranger" || refusal.status !== 404) continue;
    for (const id of [absentId, "no-such-id", "\\u0000"]) {
      const absent = JSON.parse(JSON.stringify(input).replace(/[0-9a-f]{8}-[0-9a-f-]{27}/g, id));
      expect.soft(await call(url, clients[who], route, absent), "what is hidden looks absent").toEqual(refusal);
    }
  }

  if (!answersGet(route)) {
    const browser = scene.byCookie[allowed[0] ?? "admin"];
    for (const foreign of [{ origin: scene.shop.url }, { origin: "null" }, { "sec-fetch-site": "same-site" }]) {
      await expectStatus(403, clientOf(url, { ...browser.headers, ...foreign }), JSON.stringify(foreign));
    }
    if (isTrpc(route)) expect.soft((await browser.query(route, input)).status, "by GET").toBe(405);
  }

  for (const [index, who] of allowed.entries()) {
    if (writes && index > 0) input = await row.input(scene);
    await expectStatus(200, clients[who], who);
  }
});
