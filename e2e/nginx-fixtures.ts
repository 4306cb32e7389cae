import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import path from "node:path";
import { freePort } from "@roundtrip/testkit/product";
import { expect, onTestFinished } from "vitest";

/** Runs nginx in front of `upstream` until the test ends, with every proxy setting at its default. Gives its address. */
export async function startNginx(upstream: string): Promise<string> {
  const prefix = await mkdtemp(path.join(tmpdir(), "roundtrip-nginx-"));
  const address = `127.0.0.1:${await freePort()}`;
  const folders = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map((name) => `${name}_temp_path ${name};`);
  await writeFile(
    path.join(prefix, "nginx.conf"),
    `daemon off; master_process off; pid nginx.pid; error_log stderr;
     events {}
     http {
       access_log off; ${folders.join(" ")}
       server { listen ${address}; location / { proxy_pass ${upstream}; } }
     }`,
  );
  const nginx = spawn("nginx", ["-p", prefix, "-c", "nginx.conf", "-e", "stderr"], {
    env: { PATH: `${process.env.PATH}:/usr/sbin` },
    stdio: ["ignore", "ignore", "inherit"],
  });
  await once(nginx, "spawn");
  const closed = once(nginx, "close");
  onTestFinished(async () => {
    nginx.kill("SIGTERM");
    await closed;
    await rm(prefix, { recursive: true, force: true });
  });
  await expect.poll(async () => (await fetch(`http://${address}/api/health`)).headers.get("server")).toMatch(/^nginx/);
  return `http://${address}`;
}
