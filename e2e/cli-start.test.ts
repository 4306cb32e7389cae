import { once } from "node:events";
import { readdir, readFile, stat } from "node:fs/promises";
import { connect, createServer } from "node:net";
import path from "node:path";
import { createEmptyDatabase } from "@roundtrip/testkit/database";
import { descendantsOf, freePort, startProduct, stillAlive } from "@roundtrip/testkit/product";
import { beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { admin, adminConfig, createThread, emptyFolder, health, launched, started } from "./cli-fixtures";

test("a first start prints a set-up link, and a later one has its data and no link", async () => {
  const first = await started();
  expect(await health(first.url)).toBe(200);
  expect((await fetch(first.setupLink)).status).toBe(200);
  expect(first.output().match(/http:\S+/g)).toEqual([first.setupLink]);
  expect((await stat(path.join(first.dataDir, "secret"))).mode & 0o777).toBe(0o600);
  await first.apply(adminConfig);
  const token = await first.token(admin);
  await first.stop();

  const second = await started({ dataDir: first.dataDir });
  expect(second.setupLink).toBeNull();
  expect((await createThread(second.url, token)).status).toBe(200);
});

test.each(["SIGINT", "SIGTERM"])("%s ends every process cleanly, even with an event stream open", async (signal) => {
  const product = await started();
  await product.apply(adminConfig);
  const token = await product.token(admin);
  const { id } = await (await createThread(product.url, token)).json();
  const events = await fetch(`${product.url}/api/v1/threads/${id}/events`, {
    headers: { authorization: `Bearer ${token}` },
  });
  expect(events.status).toBe(200);
  const processes = descendantsOf(product.command.child.pid);

  product.command.child.kill(signal);
  expect(await product.command.ended).toMatchObject({ code: 0, stderr: "" });
  await expect.poll(() => stillAlive(processes)).toEqual([]);
});

test("a start that is interrupted half-way leaves a folder that the next start can use", async () => {
  const dataDir = await emptyFolder();
  const command = launched(["start"], { ROUNDTRIP_DATA_DIR: dataDir, PORT: String(await freePort()) });
  await command.printed(/Starting Postgres/);
  command.child.kill("SIGINT");
  expect(await command.ended).toMatchObject({ code: 0, stderr: "" });
  expect(await health((await started({ dataDir })).url)).toBe(200);
});

test("of several instances started at once on one folder, exactly one runs", async () => {
  const dataDir = await emptyFolder();
  const ports = await Promise.all([freePort(), freePort(), freePort()]);
  const commands = ports.map((port) => launched(["start"], { ROUNDTRIP_DATA_DIR: dataDir, PORT: String(port) }));
  const outcomes = await Promise.all(commands.map((command) => command.printed(/is ready|already running/)));
  expect(outcomes.map(([text]) => text).sort()).toEqual(["already running", "already running", "is ready"]);
});

test("a taken port is refused in one sentence, before anything is created", async () => {
  const server = createServer().listen(0, "127.0.0.1");
  onTestFinished(() => void server.close());
  await once(server, "listening");
  const { port } = server.address();
  const dataDir = await emptyFolder();
  expect(await launched(["start"], { ROUNDTRIP_DATA_DIR: dataDir, PORT: String(port) }).ended).toEqual({
    code: 1,
    stdout: "",
    stderr: `Port ${port} is in use; stop what uses it, or set PORT to another.\n`,
  });
  expect(await readdir(dataDir)).toEqual([]);
});

test.each([
  ["PORT", "eighty"],
  ["ROUNDTRIP_LEASE_SECONDS", "1"],
  ["ROUNDTRIP_CONCURRENCY", "many"],
  ["ROUNDTRIP_SECRET", "short"],
  ["ROUNDTRIP_DATA_DIR", "/dev/null/data"],
])("%s=%s is refused in one line that names the variable", async (name, value) => {
  const env = { ROUNDTRIP_DATA_DIR: await emptyFolder(), PORT: String(await freePort()), [name]: value };
  const result = await launched(["start"], env).ended;
  expect(result).toEqual({ code: 1, stdout: "", stderr: expect.stringMatching(new RegExp(`^.*${name}.*\\.\\n$`)) });
});

test("a database that does not answer is reported without its password", async () => {
  const DATABASE_URL = `postgresql://roundtrip:not-for-logs@127.0.0.1:${await freePort()}/roundtrip`;
  const env = { DATABASE_URL, ROUNDTRIP_DATA_DIR: await emptyFolder(), PORT: String(await freePort()) };
  const { code, stderr } = await launched(["start"], env).ended;
  expect(code).toBe(1);
  expect(stderr).toMatch(/^Cannot connect to Postgres \(.*ECONNREFUSED.*\); correct DATABASE_URL.*\.\n$/);
  expect(stderr).not.toContain("not-for-logs");
});

test("with a database and a secret of the operator's, the data folder stays empty", async () => {
  const database = await createEmptyDatabase();
  onTestFinished(database.drop);
  const product = await started({
    env: { DATABASE_URL: database.url, ROUNDTRIP_SECRET: "a secret of the operator's" },
  });
  expect(await health(product.url)).toBe(200);
  expect(await readdir(product.dataDir)).toEqual([]);
});

test("web and worker can run as separate commands on the embedded Postgres", async () => {
  const env = { ROUNDTRIP_DATA_DIR: await emptyFolder(), PORT: String(await freePort()) };
  const early = await launched(["start", "--only", "worker"], env).ended;
  expect(early).toMatchObject({ code: 1, stderr: expect.stringContaining("run `roundtrip start --only web` first") });

  const web = launched(["start", "--only", "web"], env);
  await web.printed(/Starting Postgres/);
  const worker = launched(["start", "--only", "worker"], env);
  await Promise.all([web.printed(/Roundtrip is ready/), worker.printed(/The worker is ready/)]);
  worker.child.kill("SIGTERM");
  expect((await worker.ended).code).toBe(0);
  expect(await health(`http://127.0.0.1:${env.PORT}`)).toBe(200);
});

describe("while it runs", () => {
  let product;
  beforeAll(async () => {
    product = await startProduct({ env: { ANTHROPIC_API_KEY: "dummy", OPENAI_API_KEY: "dummy" } });
    return product.stop;
  });

  test("a second instance is refused in one sentence, and the first goes on", async () => {
    const { code, stderr } = await product.cli("start");
    expect(code).toBe(1);
    expect(stderr).toMatch(/^Roundtrip is already running on .* \(process \d+\); stop it, or set another .*\.\n$/);
    expect(await health(product.url)).toBe(200);
  });

  test.runIf(process.platform === "linux")(
    "model keys in the operator's shell reach neither web nor worker",
    async () => {
      const children = descendantsOf(product.command.child.pid).filter(({ command }) =>
        /next-server|worker\.js/.test(command),
      );
      expect(children).toHaveLength(2);
      for (const { pid } of children) {
        const environment = await readFile(`/proc/${pid}/environ`, "utf8");
        expect(environment).toContain("ROUNDTRIP_SECRET=");
        expect(environment).not.toMatch(/ANTHROPIC_|OPENAI_/);
      }
    },
  );

  test.runIf(process.platform === "linux")("a burst of connections waits for a busy web process", async () => {
    const web = descendantsOf(product.command.child.pid).find(({ command }) => command.includes("next-server"));
    process.kill(web.pid, "SIGSTOP");
    const sockets = Array.from({ length: 800 }, () => connect(Number(new URL(product.url).port), "127.0.0.1"));
    try {
      await expect.poll(() => sockets.filter((socket) => socket.readyState === "open").length).toBe(800);
    } finally {
      for (const socket of sockets) socket.destroy();
      process.kill(web.pid, "SIGCONT");
    }
  });
});
