import * as service from "@roundtrip/service";
import { expect, test } from "vitest";
import { routes } from "./routes";

test("everything that a member or a reviewer can do has a route, except making a token with a token", () => {
  const unrouted = Object.entries(service).filter(
    ([name, each]) =>
      each.access === "member" && !routes.some(({ id, operation }) => operation === each || id === name),
  );
  expect(unrouted.map(([name]) => name)).toEqual(["createOwnToken"]);
});

test("no two routes share an id, and none hides a later one", () => {
  expect(new Set(routes.map(({ id }) => id)).size).toBe(routes.length);
  const hidden = routes.filter((later, index) =>
    routes.slice(0, index).some(({ method, path }) => {
      const pattern = path.replace("{path}", ".+").replace(/\{\w+\}/g, "[^/]+");
      return method === later.method && new RegExp(`^${pattern}$`).test(later.path);
    }),
  );
  expect(hidden.map(({ id }) => id)).toEqual([]);
});
