import { startMockConnector } from "@roundtrip/testkit";
import { expect, onTestFinished, test } from "vitest";
import { isWebReady } from "./children";

test("a web process must be healthy at its first start, but need only answer after a restart", async () => {
  const web = await startMockConnector();
  onTestFinished(() => web.close());
  const readiness = async () => [await isWebReady(web.url, "first"), await isWebReady(web.url, "restart")];
  expect(await readiness()).toEqual([true, true]);
  web.respond(() => ({ status: 503 }));
  expect(await readiness()).toEqual([false, true]);
  web.respond(() => "drop");
  expect(await readiness()).toEqual([false, false]);
});
