import { existsSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import path from "node:path";
import { beforeEach, expect, test } from "vitest";
import { version } from "../package.json";
import { admin, adminConfig, createThread, emptyFolder, launched, started } from "./cli-fixtures";

let dataDir;
let file;

beforeEach(async () => {
  dataDir = await emptyFolder();
  file = path.join(dataDir, "team config.yaml");
  await writeFile(file, adminConfig);
});

function roundtrip(...args) {
  return launched(args, { ROUNDTRIP_DATA_DIR: dataDir, ADMIN_EMAIL: admin }).ended;
}

test("--version prints the package's version", async () => {
  expect(await roundtrip("--version")).toEqual({ code: 0, stdout: `${version}\n`, stderr: "" });
});

test("apply and token work with nothing running, and stop the Postgres that they started", async () => {
  // biome-ignore lint/suspicious/noTemplateCurlyInString: this is the config file's own syntax
  await writeFile(file, 'users: [{ email: "${ADMIN_EMAIL}", role: admin }]');
  expect(await roundtrip("apply", file)).toMatchObject({ code: 0, stdout: expect.stringContaining(admin) });
  expect(await roundtrip("apply", file)).toMatchObject({ code: 0, stdout: "Nothing to change\n" });
  const { stdout } = await roundtrip("token", "create", "--user", admin);
  expect(stdout).toMatch(/^\S+\n$/);
  expect(existsSync(path.join(dataDir, "postgres/cluster/postmaster.pid"))).toBe(false);

  const product = await started({ dataDir });
  expect(product.setupLink).toBeNull();
  expect((await createThread(product.url, stdout.trim())).status).toBe(200);
});

test("a dry run shows its changes and saves none", async () => {
  expect(await roundtrip("apply", file, "--dry-run")).toMatchObject({
    code: 0,
    stdout: expect.stringContaining(admin),
  });
  const refused = await roundtrip("token", "create", "--user", admin);
  expect(refused).toMatchObject({ code: 1, stdout: "", stderr: expect.stringContaining(admin) });
});

test("commands that run at once take turns with the embedded Postgres", async () => {
  const results = await Promise.all([1, 2, 3].map(() => roundtrip("apply", file)));
  expect(results.map(({ code }) => code)).toEqual([0, 0, 0]);
  expect(results.filter(({ stdout }) => stdout.includes(admin))).toHaveLength(1);
});

test("a file that is missing or malformed is named, with no stack trace", async () => {
  const missing = await roundtrip("apply", "absent.yaml");
  expect(missing).toEqual({
    code: 1,
    stdout: "",
    stderr: "Cannot read absent.yaml (ENOENT); give the path of a YAML file.\n",
  });

  await writeFile(file, "users:\n  - { email: [\n");
  const malformed = await roundtrip("apply", file);
  expect(malformed).toMatchObject({ code: 1, stdout: "", stderr: expect.stringContaining(`${file}: `) });
  expect(malformed.stderr).toMatch(/line \d/i);
  expect(malformed.stderr).not.toMatch(/^\s+at /m);
});
