import { once } from "node:events";
import { createServer } from "node:http";
import { checkHealth, type Service, ServiceError } from "@roundtrip/service";

/**
 * Answers /api/health on loopback, for a container's health check. An answer shows that this very process is not
 * frozen, and reaches the database and the queue.
 */
export async function serveHealth(service: Service, env: Record<string, string | undefined>): Promise<void> {
  const port = env.ROUNDTRIP_WORKER_HEALTH_PORT;
  if (!port) return;
  const server = createServer((request, response) => {
    if (request.url !== "/api/health") return void response.writeHead(404).end();
    checkHealth(service).then(
      () => response.end("ok\n"),
      (error: Error) => response.writeHead(503).end(`${error.message}\n`),
    );
  });
  try {
    await once(server.listen(Number(port), "127.0.0.1").unref(), "listening");
  } catch (error) {
    const cause = (error as NodeJS.ErrnoException).code;
    throw new ServiceError("invalid_input", `Set ROUNDTRIP_WORKER_HEALTH_PORT to a free port up to 65535 (${cause}).`);
  }
}
