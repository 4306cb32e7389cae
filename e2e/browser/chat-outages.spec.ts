import { expect } from "@playwright/test";
import { says } from "@roundtrip/testkit";
import { Chat, gate, heldAtFifty, test as shared, words } from "./chat-fixtures";
import { startRelayedSite } from "./relayed-site";

const test = shared.extend<{ site: Awaited<ReturnType<typeof startRelayedSite>> }>({
  async site({ product }, use) {
    const site = await startRelayedSite(product);
    await use(site);
    await site.stop();
  },
});

// One story, because each test would pay for starting the processes again.
test("the page says what it waits for, and comes back from each fault by itself", async ({
  chat,
  page,
  context,
  mock,
  site,
}) => {
  const reply = chat.log.getByRole("article", { name: "Reply" });
  const reconnecting = page.getByText("Reconnecting.");
  const rest = gate();
  mock.script(heldAtFifty(rest.opened), says("My turn."));
  await page.clock.install();

  await test.step("no worker", async () => {
    await chat.send("Count");
    await expect(chat.log).toContainText("No worker is running.");
    await site.start("worker");
    await expect(reply).toHaveText(words.slice(0, 50).join(""));
    await expect(chat.log).not.toContainText("No worker");
  });

  const second = new Chat(await context.newPage());
  await test.step("the person's own cap", async () => {
    await second.page.goto(`${site.url}/?agent=helper`);
    await second.send("Me too");
    await expect(second.log).toContainText("Queued behind your other runs.");
  });

  await test.step("a restarted web process, in mid-reply", async () => {
    site.web.child.kill("SIGTERM");
    await site.web.ended;
    await expect(reconnecting).toBeVisible();
    await site.start("web");
    await expect(reconnecting).toBeHidden();
    await expect(reply).toHaveText(words.slice(0, 50).join(""));
    await second.setVisibility("hidden");
  });

  await test.step("a connection that died without a word, and a new one that never answers", async () => {
    site.network.swallowStreams(true);
    const before = site.network.streams();
    rest.open();
    await mock.received(2);
    while (site.network.streams() < before + 2) await page.clock.fastForward(5_000);
    await expect(reconnecting).toBeVisible();
    site.network.swallowStreams(false);
    await page.evaluate(() => window.dispatchEvent(new Event("online")));
    await expect(reply).toHaveText(words.join(""));
    await expect(reconnecting).toBeHidden();
  });

  await test.step("Postgres away", async () => {
    site.database.cut(true);
    await chat.box.fill("Once more");
    const refused = page.waitForResponse(/threads\.send/);
    await chat.box.press("Enter");
    expect((await refused).status()).toBe(503);
    await expect(page.getByText("Your message is still here")).toBeVisible();
    await second.page.reload();
    await expect(second.page.getByText("Roundtrip cannot reach its database")).toBeVisible();

    site.database.cut(false);
    await expect(second.log).toContainText("My turn.");
    mock.script(says("Back again."));
    await chat.box.press("Enter");
    await expect(reply).toHaveText([words.join(""), "Back again."]);
    await expect(chat.log.getByRole("article", { name: "Your message" })).toHaveText(["Count", "Once more"]);
  });
});
