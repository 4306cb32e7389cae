import { startMockConnector } from "@roundtrip/testkit";
import { expect, onTestFinished, test } from "vitest";
import { downloadOpenApi } from "./download";

test.each([
  ["never answers", "hold"],
  ["never finishes", (response) => response.write("openapi: 3")],
])("a server that %s is given up on", async (_, answer) => {
  const server = await startMockConnector();
  onTestFinished(() => server.close());
  server.script(answer);
  const downloaded = await downloadOpenApi({ fetch, wasNeverSent: () => false }, server.url, 0.2);
  expect(downloaded).toEqual({ ok: false, problem: expect.stringContaining("timed out after 0.2 s") });
});
