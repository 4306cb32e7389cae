import { says, startMockAnthropic } from "@roundtrip/testkit";
import { expect, onTestFinished, test } from "vitest";
import { clientOf } from "./api-fixtures";
import { admin, adminConfig, health, started } from "./cli-fixtures";

/** A product with a reply held open, for which a shutdown would wait an hour. */
async function startedMidReply() {
  const mock = await startMockAnthropic();
  onTestFinished(() => mock.close());
  const product = await started({ env: { ROUNDTRIP_SHUTDOWN_SECONDS: "3600" } });
  await product.apply(`${adminConfig}
providers: [{ name: mock, kind: anthropic, baseUrl: "${mock.url}", apiKey: ${mock.apiKey}, models: [{ id: claude-sonnet-5-6 }] }]
agents: [{ name: helper, model: mock/claude-sonnet-5-6, instructions: Help. }]`);
  const headers = { authorization: `Bearer ${await product.token(admin)}` };
  const client = clientOf(product.url, headers);
  const threadId = await client.newThread();
  let finishReply = () => {};
  const next = new Promise((resolve) => (finishReply = resolve));
  onTestFinished(finishReply);
  mock.script(says("Done at last.", { fault: { after: 1, next } }), says("Done at last."));
  const runId = await client.say(threadId, "Go");
  await mock.received(1);

  async function interrupt() {
    // Twice, as one Ctrl-C arrives under npm.
    product.command.child.kill("SIGINT");
    await product.command.printed(/Stopping/);
    product.command.child.kill("SIGINT");
    await product.command.printed(/Waiting up to 3600 s for work in progress; press Ctrl-C to stop now/);
  }
  async function restart() {
    expect(await product.command.ended).toMatchObject({ code: 0, stderr: "" });
    return clientOf((await started({ dataDir: product.dataDir })).url, headers);
  }
  return { product, client, threadId, runId, finishReply, interrupt, restart };
}

test("a shutdown lets a reply and an upload finish, and keeps Postgres up for them", async () => {
  const { product, client, threadId, runId, finishReply, interrupt, restart } = await startedMidReply();
  const { readable, writable } = new TransformStream();
  const writer = writable.getWriter();
  const path = `/threads/${await client.newThread()}/files/slow.txt`;
  const upload = client.send("PUT", path, { body: readable, duplex: "half" });
  await writer.write(Buffer.from("begun, "));
  await client.json("GET", `/threads/${threadId}`);

  await interrupt();
  expect(await health(product.url)).toBe("unreachable");
  await writer.write(Buffer.from("finished")).then(() => writer.close());
  expect((await upload).status).toBe(200);
  finishReply();

  const later = await restart();
  expect(await later.runOnce("done", runId)).toMatchObject({ requestCount: 1 });
  expect(await (await later.send("GET", path)).text()).toBe("begun, finished");
});

test("a second Ctrl-C skips the wait, and the run goes on after the next start", async () => {
  const { product, runId, interrupt, restart } = await startedMidReply();
  await interrupt();
  product.command.child.kill("SIGINT");
  expect(await (await restart()).runOnce("done", runId)).toMatchObject({ requestCount: 2 });
});
