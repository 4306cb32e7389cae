import { startMockConnector } from "@roundtrip/testkit";
import { expect, onTestFinished, test } from "vitest";
import { Api } from "./api";

test("an answer that breaks off is not taken for a whole one", async () => {
  const server = await startMockConnector();
  onTestFinished(() => server.close());
  server.respond(
    () => (response) =>
      response
        .writeHead(200, { connection: "close", "transfer-encoding": "chunked" })
        .write("half", () => response.destroy()),
  );
  const api = new Api({ url: server.url, variables: { ROUNDTRIP_TOKEN: "rt_dummy" } });
  await expect(api.send("GET", "/threads/a/files/b").then((response) => response.text())).rejects.toThrow();
});
