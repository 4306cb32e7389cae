import { once } from "node:events";
import { createServer } from "node:http";
import { connect } from "node:net";
import { expect, test } from "vitest";
import { drainOnClose } from "./drain";

test("a server that closes answers the request in progress, and waits for no stream or silent connection", async () => {
  const server = createServer();
  drainOnClose(server);
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.address();
  async function ask() {
    const reply = fetch(`http://127.0.0.1:${port}`);
    return { reply, response: (await once(server, "request"))[1] };
  }
  const silent = connect(port, "127.0.0.1").resume();
  const stream = await ask();
  stream.response.setHeader("content-type", "text/event-stream").write(": open\n\n");
  const slow = await ask();

  const closed = once(server.close(), "close");
  await Promise.all([once(silent, "close"), expect((await stream.reply).text()).rejects.toThrow("terminated")]);
  slow.response.end("done");
  const reply = await slow.reply;
  expect([await reply.text(), reply.headers.get("connection")]).toEqual(["done", "close"]);
  await closed;
});
