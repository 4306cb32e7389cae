import { spawn } from "node:child_process";
import { get } from "node:http";
import path from "node:path";
import { createInterface } from "node:readline";
import { readSettings } from "@roundtrip/service";
import { localUrl, type Variables } from "./config";
import type { Context } from "./context";
import { healthTimeoutMs, shutdownMarginMs } from "./limits";
import type { Program, Start } from "./processes/supervise";

/**
 * What children inherit: how this machine finds programs, trusts certificates and reaches the network and Postgres.
 * It is an allow-list, so that a model key in the operator's shell can never be spent by the people who share the server.
 */
const inherited =
  /^(PATH|HOME|TMPDIR|TZ|LANG|NODE_(OPTIONS|EXTRA_CA_CERTS|USE_ENV_PROXY)|SSL_CERT_(FILE|DIR)|(HTTPS?|NO)_PROXY|(https?|no)_proxy|PG(HOST|PORT|USER|PASSWORD|PASSFILE|DATABASE|SSLMODE))$/;

/** Next announces itself with an address that lacks the set-up token, which would send newcomers to the wrong page. */
const nextBanner = /^\W*(Next\.js \d|Local:|Network:|Starting\.\.\.|Ready in|Running next\.config|$)/;

const advice = async (): Promise<string> => "its own output, above, names the cause";

function childEnvironment({ config, installation }: Context, service: Variables): Variables {
  const machine = Object.entries(config.variables).filter(([name]) => inherited.test(name));
  const { NODE_EXTRA_CA_CERTS: certificates } = config.variables;
  return {
    ...Object.fromEntries(machine),
    ...service,
    // The web process changes its working folder.
    NODE_EXTRA_CA_CERTS: certificates && path.resolve(certificates),
    NODE_ENV: installation.mode,
    ROUNDTRIP_PROGRAMS_DIR: installation.programsDir,
  };
}

function graceMsOf(service: Variables): number {
  return readSettings(service).shutdownSeconds * 1000 + shutdownMarginMs;
}

export function webProgram(context: Context, service: Variables): Program {
  const { config, installation } = context;
  const env = {
    ...childEnvironment(context, service),
    PORT: String(config.port),
    HOSTNAME: config.host,
    NEXTAUTH_URL: config.url,
    NEXTAUTH_SECRET: service.ROUNDTRIP_SECRET,
    NEXT_TELEMETRY_DISABLED: "1",
  };
  return {
    name: "The web process",
    stopSignal: "SIGTERM",
    graceMs: graceMsOf(service),
    hurry: (child) => void (installation.mode === "production" && child.kill("SIGKILL")),
    // With nobody left to enforce a deadline, a stalled request could keep it alive; `next dev` must end its own child.
    orphanSignal: installation.mode === "production" ? "SIGKILL" : "SIGTERM",
    advice,
    async launch() {
      const child = spawn(process.execPath, installation.web, { env, stdio: ["ignore", "pipe", "inherit"] });
      createInterface({ input: child.stdout }).on("line", (line) => {
        if (!nextBanner.test(line)) console.log(line);
      });
      return { child, isReady: (start) => isWebReady(localUrl(config), start) };
    },
  };
}

export function workerProgram(context: Context, service: Variables): Program {
  const { ROUNDTRIP_WORKER_HEALTH_PORT } = context.config.variables;
  const env = { ...childEnvironment(context, service), ROUNDTRIP_WORKER_HEALTH_PORT };
  return {
    name: "The worker",
    stopSignal: "SIGTERM",
    graceMs: graceMsOf(service),
    // A worker that has just ended cannot be told, and need not be.
    hurry: (child) => void child.send("now", () => {}),
    orphanSignal: "SIGTERM",
    advice,
    async launch() {
      const { worker } = context.installation;
      const child = spawn(process.execPath, worker, { env, stdio: ["ignore", "inherit", "inherit", "ipc"] });
      // In development the child is a file watcher, which passes no message on.
      let ready = context.installation.mode === "development";
      child.on("message", (message) => {
        ready ||= message === "ready";
      });
      return { child, isReady: () => ready };
    },
  };
}

/**
 * After a restart any answer will do: during an outage the process is unhealthy, and killing it would mend nothing.
 * Not `fetch`, which refuses some ports and may be sent through a proxy.
 */
export function isWebReady(url: string, start: Start): Promise<boolean> {
  return new Promise((resolve) => {
    const options = { agent: false, signal: AbortSignal.timeout(healthTimeoutMs) };
    const request = get(`${url}/api/health`, options, (response) =>
      resolve(response.resume().statusCode === 200 || start === "restart"),
    );
    request.on("error", () => resolve(false));
  });
}
