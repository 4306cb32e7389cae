import { call, replies, says } from "@roundtrip/testkit";
import { pngOf } from "@roundtrip/testkit/documents";
import { expect, test } from "vitest";
import { openWorld } from "../runs/fixture";

const looks = (count) => replies(Array.from({ length: count }, () => call("read_file", { path: "a.png" })));

test("a reply gets 20 pictures, and a request that would hold over 40 drops the older ones", async () => {
  const world = await openWorld();
  await world.upload("a.png", await pngOf(8, 8));
  await world.startWorker();
  world.mock.script(looks(21), looks(20), looks(1), says("Seen."));
  expect(await world.settled(await world.send("Look."))).toMatchObject({ status: "done" });

  const refused = (await world.events()).filter(({ type, status }) => type === "call.ended" && status !== "ok");
  expect(refused).toMatchObject([{ text: expect.stringContaining("can return 20 pictures") }]);
  const sent = world.mock.requests.map(({ body }) => JSON.stringify(body).split('"type":"image"').length - 1);
  expect(sent).toEqual([0, 20, 40, 1]);
});
