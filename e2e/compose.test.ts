import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { freePort } from "@roundtrip/testkit/product";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { emptyFolder, started } from "./cli-fixtures";

const fromRoot = (name) => fileURLToPath(new URL(`../${name}`, import.meta.url));
const { services, networks, volumes } = parse(readFileSync(fromRoot("docker-compose.yml"), "utf8"), { merge: true });
const namesWhere = (holds) => Object.keys(services).filter((name) => holds(services[name]));

function run(script, env, ...args) {
  const options = { env: { PATH: process.env.PATH, ...env }, encoding: "utf8" };
  return spawnSync(fromRoot(`deploy/bin/${script}`), args, options);
}

function generate(folder) {
  expect(run("roundtrip-secrets", { ROUNDTRIP_SECRETS_DIR: folder })).toMatchObject({ status: 0, stderr: "" });
  return Object.fromEntries(
    readdirSync(folder).map((name) => [name, readFileSync(`${folder}/${name}`, "utf8").trim()]),
  );
}

/** Runs the image's command with a stand-in for Node that prints what Roundtrip would be given. */
async function enter(env) {
  const bin = await emptyFolder();
  const script = '#!/bin/sh\nprintf "%s\\n" "$ROUNDTRIP_SECRET" "$DATABASE_URL" "$REDIS_URL" "$3"';
  writeFileSync(path.join(bin, "node"), script, { mode: 0o755 });
  const { status, stdout, stderr } = run("roundtrip", { ...env, PATH: `${bin}:${process.env.PATH}` }, "apply", "a b");
  return { status, stderr, given: stdout.split("\n").slice(0, -1) };
}

test("only web is published, on loopback, unless the tls profile is chosen", () => {
  expect(namesWhere(({ ports, profiles }) => ports && !profiles)).toEqual(["web"]);
  expect(services.web.ports).toMatchObject([{ host_ip: expect.stringContaining(":-127.0.0.1}") }]);
  expect(namesWhere(({ profiles }) => profiles)).toEqual(["caddy"]);
  for (const store of [services.postgres, services.redis]) {
    expect(store.networks.map((name) => networks[name])).toEqual([{ internal: true }]);
  }
});

test.each(["web", "worker", "postgres", "redis"])("%s is checked, restarted and confined", (name) => {
  expect(services[name]).toMatchObject({ restart: "unless-stopped", read_only: true, cap_drop: ["ALL"] });
  expect(services[name].healthcheck.test[0]).toMatch(/^CMD/);
  const imageUser = readFileSync(fromRoot("Dockerfile"), "utf8").match(/^USER (.*)/m)?.[1];
  expect(services[name].build ? imageUser : services[name].user).toMatch(/^(1000:1000|postgres|redis)$/);
});

test("workers can be multiplied, and are given the time to hand their runs over", () => {
  const { container_name, ports, stop_grace_period, environment } = services.worker;
  expect([container_name, ports]).toEqual([undefined, undefined]);
  expect(Number(stop_grace_period.replace(/s$/, ""))).toBeGreaterThan(environment.ROUNDTRIP_SHUTDOWN_SECONDS + 10);
});

test("the data and the secrets are in volumes, and no secret is in the file", () => {
  expect(services.postgres.volumes).toContain("postgres:/var/lib/postgresql/data");
  expect(Object.keys(volumes)).toEqual(expect.arrayContaining(["postgres", "secrets"]));
  expect(namesWhere((service) => service.volumes.includes("secrets:/secrets"))).toEqual(["secrets"]);
  const variables = Object.values(services).flatMap(({ environment }) => Object.keys(environment ?? {}));
  expect(variables.filter((name) => /(PASSWORD|SECRET|DATABASE_URL|REDIS_URL)$/.test(name))).toEqual([]);
});

test("secrets differ between installations, survive restarts, and are made again only if missing", async () => {
  const folder = await emptyFolder();
  const first = generate(folder);
  const all = [...Object.values(first), ...Object.values(generate(await emptyFolder()))];
  expect(new Set(all.filter((secret) => /^[0-9a-f]{64}$/.test(secret))).size).toBe(6);
  const modes = Object.keys(first).map((name) => [name, statSync(`${folder}/${name}`).mode & 0o777]);
  expect(Object.fromEntries(modes)).toEqual({ postgres: 0o640, redis: 0o640, roundtrip: 0o600 });

  expect(generate(folder)).toEqual(first);
  rmSync(`${folder}/redis`);
  expect(generate(folder)).toEqual({ ...first, redis: expect.not.stringContaining(first.redis) });
});

test("the image's command uses the generated secrets, unless a variable is set", async () => {
  const ROUNDTRIP_SECRETS_DIR = await emptyFolder();
  const { roundtrip, postgres, redis } = generate(ROUNDTRIP_SECRETS_DIR);
  const addresses = [`postgresql://roundtrip:${postgres}@postgres/roundtrip`, `redis://:${redis}@redis`];
  expect((await enter({ ROUNDTRIP_SECRETS_DIR })).given).toEqual([roundtrip, ...addresses, "a b"]);
  const own = { ROUNDTRIP_SECRET: "a $ecret", DATABASE_URL: "postgresql://db.test", REDIS_URL: "redis://redis.test" };
  expect((await enter({ ROUNDTRIP_SECRETS_DIR, ...own })).given).toEqual([...Object.values(own), "a b"]);
});

test("without generated secrets, the image's command names the variable that it lacks", async () => {
  const env = { ROUNDTRIP_SECRETS_DIR: await emptyFolder(), ROUNDTRIP_SECRET: "set" };
  expect(await enter(env)).toEqual({ status: 1, given: [], stderr: expect.stringMatching(/^Set DATABASE_URL/) });
});

test("the health check passes for a running web process and worker, and fails once they are gone", async () => {
  const worker = { ROUNDTRIP_WORKER_HEALTH_PORT: String(await freePort()) };
  const product = await started({ env: worker });
  const check = () => [{ PORT: new URL(product.url).port }, worker].map((env) => run("roundtrip-health", env).status);
  expect(check()).toEqual([0, 0]);
  await product.stop();
  expect(check()).toEqual([1, 1]);
});
