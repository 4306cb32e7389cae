import { startMockConnector } from "@roundtrip/testkit";
import { expect, onTestFinished, test, vi } from "vitest";
import { openOutbound } from "./outbound";

test("a request whose code cannot be loaded counts as not sent, and the next one tries again", async () => {
  const server = await startMockConnector();
  onTestFinished(() => server.close());
  const send = openOutbound({});
  vi.doMock("./outbound-send", () => Promise.reject(new Error("Cannot find module")));
  await expect(send(server.url)).rejects.toMatchObject({ name: "NotSent", message: expect.stringMatching(/restart/) });
  vi.doUnmock("./outbound-send");
  expect((await send(server.url)).status).toBe(200);
  expect(server.requests).toHaveLength(1);
});
