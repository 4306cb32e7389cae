import { existsSync, readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { limits as web } from "../apps/web/server/limits";
import { limits as harness } from "../packages/harness/src/limits";
import { limits as service } from "../packages/service/src/limits";
import { limits as tools } from "../packages/tools/src/limits";
import { fromRoot } from "./paths";

const textOf = (file) => readFileSync(fromRoot(file), "utf8");

test("the page of limits gives each as the code has it", () => {
  const seconds = { second: 1, minute: 60, hour: 3_600, day: 86_400 };
  const bytes = { KB: 2 ** 10, MB: 2 ** 20, GB: 2 ** 30 };
  const rows = [...textOf("docs/limits.md").matchAll(/\| ([\d,.]+) ?(\w*?)s? +\| `([\w.]+)`/g)];
  expect(rows).toHaveLength(textOf("docs/limits.md").match(/` +\|$/gm).length);
  for (const [, figure, unit, name] of rows) {
    const factor = /Ms(Max)?$/.test(name) ? seconds[unit] * 1000 : (bytes[unit] ?? 1);
    const values = [web, harness, service, tools].map((limits) =>
      name.split(".").reduce((part, key) => part?.[key], limits),
    );
    expect.soft(values, name).toContain(Number(figure.replaceAll(",", "")) * factor);
  }
});

test("every link between the docs leads to a file, and to a heading in it", () => {
  const pages = [".", "docs", "packages/harness"]
    .flatMap((folder) => readdirSync(fromRoot(folder)).map((name) => path.join(folder, name)))
    .filter((file) => file.endsWith(".md"));
  const anchorsOf = (file) =>
    [...textOf(file).matchAll(/^#+ (.+)/gm)].map(([, title]) =>
      title
        .toLowerCase()
        .replace(/[^\w -]/g, "")
        .replaceAll(" ", "-"),
    );
  const links = pages.flatMap((page) =>
    [
      ...textOf(page)
        .replace(/```.*?```|`[^`\n]*\]\([^`\n]*`/gs, "")
        .matchAll(/\]\(([\w./-]*)(?:#([\w-]+))?\)/g),
    ].map(([, target, anchor]) => {
      return { page, file: target ? path.join(path.dirname(page), target) : page, anchor };
    }),
  );
  expect(links.length).toBeGreaterThan(100);
  expect(
    links.filter(({ file, anchor }) => !existsSync(fromRoot(file)) || (anchor && !anchorsOf(file).includes(anchor))),
  ).toEqual([]);
});
