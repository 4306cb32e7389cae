import { copyFile, readdir, readFile, stat, writeFile } from "node:fs/promises";
import path from "node:path";
import { says, startMockAnthropic } from "@roundtrip/testkit";
import { freePort, launch } from "@roundtrip/testkit/product";
import { expect, onTestFinished, test } from "vitest";
import { clientOf } from "./api-fixtures";
import { admin, emptyFolder, started } from "./cli-fixtures";

const metricsToken = "a-token-for-the-scraper";

async function commandsOn(dataDir) {
  const env = { ROUNDTRIP_DATA_DIR: dataDir, PORT: String(await freePort()) };
  return (...args) => launch(args, env).ended;
}

test("an installation is watched, backed up while it runs, restored elsewhere and given a new secret", async () => {
  const mock = await startMockAnthropic({ apiKey: "a-dummy-key-of-no-known-shape" });
  onTestFinished(() => mock.close());
  mock.respond(() => says("It is in Zanzibar."));
  const original = await started({ env: { ROUNDTRIP_LOG_LEVEL: "debug", ROUNDTRIP_METRICS_TOKEN: metricsToken } });
  await original.apply(`
    users: [{ email: ${admin}, role: admin }]
    providers: [{ name: mock, baseUrl: "${mock.url}", apiKey: ${mock.apiKey}, models: [{ id: claude-sonnet-5-6 }] }]
    agents: [{ name: helper, model: mock/claude-sonnet-5-6 }]`);
  const token = await original.token(admin);
  const clientAt = ({ url }) => clientOf(url, { authorization: `Bearer ${token}` });
  const threadId = await clientAt(original).newThread();
  const ask = async (product) =>
    clientAt(product).runOnce("done", await clientAt(product).say(threadId, "Where is Stone Town?"));
  const run = await ask(original);

  const logged = () =>
    original
      .output()
      .split("\n")
      .filter((line) => line.startsWith("{"))
      .map((line) => JSON.parse(line));
  await expect
    .poll(logged)
    .toContainEqual(expect.objectContaining({ level: "info", runId: run.id, threadId, outcome: "done" }));
  for (const text of ["Stone Town", "Zanzibar", mock.apiKey, token]) expect(original.output()).not.toContain(text);
  const metrics = await fetch(`${original.url}/api/metrics`, { headers: { authorization: `Bearer ${metricsToken}` } });
  expect(await metrics.text()).toContain("\nroundtrip_workers 1\n");

  const file = path.join(await emptyFolder(), "backup.gz");
  const [examined, exported, backedUp, early] = await Promise.all(
    [["doctor", "--verify"], ["export"], ["backup", file], ["secret", "rotate"]].map((args) => original.cli(...args)),
  );
  expect(examined).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/^ok +Web.*^ok +Provider mock.*all 1 match/ms),
  });
  expect(exported).toMatchObject({ code: 0, stdout: expect.stringContaining("name: helper") });
  expect([backedUp.code, (await stat(file)).mode & 0o777]).toEqual([0, 0o600]);
  expect(early).toMatchObject({ code: 1, stderr: expect.stringContaining("stop every web process and worker") });
  await original.stop();

  const dataDir = await emptyFolder();
  const cli = await commandsOn(dataDir);
  expect(await cli("restore", file)).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/Checked 1 request.*only with the secret/s),
  });
  expect(await cli("start")).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("not the one that this database uses"),
  });
  expect(await cli("doctor")).toMatchObject({ code: 1, stdout: expect.stringMatching(/^fail +Secret/m) });

  const [former, secret] = [path.join(original.dataDir, "secret"), path.join(dataDir, "secret")];
  expect(await cli("secret", "rotate")).toMatchObject({ code: 1 });
  expect(await readdir(dataDir)).not.toContain("secret.next");
  await copyFile(former, secret);
  expect(await cli("secret", "rotate")).toMatchObject({
    code: 0,
    stdout: expect.stringContaining("encrypted anew: 1"),
  });
  const rotated = await readFile(secret, "utf8");
  // As if it had died between the commit and the renaming.
  await writeFile(`${secret}.next`, rotated);
  await copyFile(former, secret);
  expect(await cli("secret", "rotate")).toMatchObject({ code: 0 });
  expect(await readFile(secret, "utf8")).toBe(rotated);
  expect(rotated).not.toBe(await readFile(former, "utf8"));

  const copy = await started({ dataDir });
  const body = await clientAt(copy).send("GET", `/runs/${run.id}/requests/1/body`);
  expect(Buffer.from(await body.arrayBuffer())).toEqual(mock.requests[0].bytes);
  await ask(copy);
  expect(mock.refused).toEqual([]);
}, 360_000);

test("on a folder with no data, the commands say so and create nothing", async () => {
  const dataDir = await emptyFolder();
  const cli = await commandsOn(dataDir);
  expect(await cli("doctor")).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/^warn +Postgres +no database yet/m),
  });
  for (const args of [["backup", path.join(dataDir, "b.gz")], ["export"], ["secret", "rotate"]]) {
    expect(await cli(...args)).toMatchObject({ code: 1, stderr: expect.stringContaining("holds no database") });
  }
  expect(await cli("restore", dataDir)).toMatchObject({ code: 1, stderr: expect.stringContaining("EISDIR") });
  expect(await readdir(dataDir)).toEqual([]);
});
