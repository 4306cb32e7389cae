import { calls, fails, says } from "@roundtrip/testkit";
import { expect, test } from "vitest";
import { lookUp, openShopWorld } from "../forks/fixture";
import { readMetrics } from "./metrics";
import { getHealth } from "./report";

const token = "a-token-for-the-scraper";

test("health and metrics say how workers, providers and connectors have fared", async () => {
  const world = await openShopWorld();
  const { service, mock, other } = world;
  await expect(readMetrics(service, "")).rejects.toMatchObject({ code: "not_found" });
  service.settings.metricsToken = token;
  await expect(readMetrics(service, `${token}x`)).rejects.toMatchObject({ code: "unauthorized" });

  mock.script(lookUp, calls("shop__order", { id: "missing" }), says("Found."), fails(400));
  const runId = await world.send("Look it up.");
  expect(await getHealth.call(other)).toMatchObject({ workers: [], runs: { queued: 1 } });
  await world.startWorker();
  await world.settled(runId);
  const failed = await world.settled(await world.send("Again."));

  await expect
    .poll(() => getHealth.call(other))
    .toMatchObject({
      runs: { queued: 0, running: 0, longestQueuedSeconds: 0 },
      providers: [{ name: "mock", problem: null, failedRuns: 1, lastFailedRunId: failed.id }],
      connectors: [{ name: "shop", problem: null, calls: 2, failedCalls: 1 }],
    });
  const charged = await service.db.charge.count();
  await expect
    .poll(async () => (await readMetrics(service, token)).text.split("\n"))
    .toEqual(
      expect.arrayContaining([
        "roundtrip_workers 1",
        'roundtrip_runs{status="queued"} 0',
        'roundtrip_provider_failed_runs{provider="mock"} 1',
        'roundtrip_connector_failed_calls{connector="shop"} 1',
        "# TYPE roundtrip_requests_total counter",
        `roundtrip_requests_total{model="mock/claude-sonnet-5-6"} ${charged}`,
      ]),
    );
});
