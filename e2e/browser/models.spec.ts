import { expect } from "@playwright/test";
import { call, fails, replies, says, startMockOpenAi, text, thinking } from "@roundtrip/testkit";
import { testAlone } from "./chat-fixtures";

/** A product of its own, since it lists all providers and all schedules. */
const test = testAlone.extend({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
  async router({}, use) {
    const router = await startMockOpenAi({
      server: "openrouter",
      models: { "acme/quick": {}, "acme/plain": { tools: false } },
    });
    await use(router);
    await router.close();
  },
});

test("an admin adds, checks and offers a second provider, and a thread moves to it", async ({
  chat,
  page,
  site,
  mock,
  router,
}) => {
  const { dialog } = chat;
  const card = page.getByRole("region", { name: "openrouter" });
  const row = (id) => card.getByRole("listitem", { name: id });

  await test.step("an address without its path and a key with white space are put right", async () => {
    await page.goto(`${site.url}/admin/providers`);
    await chat.button("Add a provider").click();
    await dialog.getByLabel("Service").selectOption("OpenRouter");
    await chat.button("Test key").click();
    await expect(dialog.getByRole("alert")).toHaveText("Paste your API key.");
    await dialog.getByLabel("Address").fill(new URL(router.url).origin);
    await dialog.getByLabel("API key").fill(` ${router.apiKey} `);
    await chat.button("Test key").click();
    await expect(dialog.getByRole("radio", { name: /acme\/plain.*No tools/ })).not.toBeChecked();
    await chat.button("Connect").click();
    await expect(card).toContainText(router.url);
    await expect(row("acme/quick")).toContainText("$0.30 / $1.20");
  });

  await test.step("a check tells what each model can do", async () => {
    await card.getByRole("button", { name: "Find models" }).click();
    await dialog.getByRole("checkbox", { name: /acme\/plain/ }).check();
    await chat.button("Save 1 model").click();
    await row("acme/plain").getByRole("button", { name: "Check" }).click();
    await expect(row("acme/plain").getByRole("alert")).toContainText("This model cannot call tools");

    router.script(replies(["north", "south"].map((locker) => call("open_locker", { locker }))));
    router.respond(({ bytes }) => says(`${/number (\d+)/.exec(bytes)[1]}, and green`));
    await row("acme/quick").getByRole("button", { name: "Check" }).click();
    await expect(row("acme/quick")).toContainText(/Calls tools.*Several calls at once.*Reads results.*Sees pictures/);
  });

  await test.step("a wrong key is not taken, and a model is kept for a group", async () => {
    await card.getByRole("button", { name: "Rotate key" }).click();
    await dialog.getByLabel("API key").fill("a-mistyped-key");
    await chat.button("Save key").click();
    await expect(dialog.getByRole("alert")).toContainText("the stored one stays");
    await dialog.getByLabel("API key").fill(router.apiKey);
    await chat.button("Save key").click();
    await expect(page.getByText("The new key is in use.")).toBeVisible();

    await chat.button("Edit acme/plain").click();
    await dialog.getByLabel("Context tokens").fill("32k");
    await dialog.getByLabel("Groups that may use it").fill("research");
    await dialog.getByLabel("Context tokens").press("Enter");
    await expect(row("acme/plain")).toContainText(/Only research.*32k context/i);
  });

  await test.step("an agent offers both, and falls back to one", async () => {
    await page.goto(`${site.url}/agents?agent=helper`);
    for (const id of ["quick", "plain"]) await page.getByLabel("Add a choice").selectOption(`openrouter/acme/${id}`);
    await page.getByLabel("Fallback").selectOption("openrouter/acme/quick");
    await page.getByRole("button", { name: /^Save/ }).click();
    await expect(page.getByText(/Saved/).first()).toBeVisible();
  });

  const picker = page.getByRole("button", { name: /^Model:/ });
  const pick = async (name) => {
    await picker.click();
    await page.getByRole("menuitemradio", { name, exact: true }).click();
  };

  await test.step("a new thread starts on the model that is picked, among those open to the person", async () => {
    await page.goto(`${site.url}/?agent=helper`);
    await picker.click();
    await expect(page.getByRole("menuitemradio", { name: /\// })).toHaveCount(2);
    await page.getByRole("menuitemradio", { name: "openrouter/acme/quick" }).click();
    await pick("High");
    router.script(replies([thinking("A greeting, then."), text("Hello from the router.")]));
    await chat.send("Hello");
    await expect(chat.log).toContainText("Hello from the router.");
    expect(router.requests.at(-1).chat).toMatchObject({ model: "acme/quick", reasoning: { effort: "high" } });
    await expect(picker).toContainText("acme/quickHigh");
  });

  await test.step("it moves to Claude, which is down, and the fallback answers", async () => {
    await pick(`mock-${new URL(mock.url).port}/claude-sonnet-5-6`);
    mock.respond(() => fails(529, { headers: { "retry-after": "0" } }));
    router.script(says("Standing in."));
    await chat.send("And now?");
    await expect(chat.log).toContainText(
      /answers in the place of openrouter.*stays down, so this run goes on with the fallback.*Standing in\./,
    );
    expect(mock.requests[0].body.output_config).toEqual({ effort: "high" });
  });
  expect(router.refused).toEqual(["No endpoints found that support tool use."]);
});

test("a person makes a schedule, runs it twice by hand, and switches it off", async ({ chat, page, site, mock }) => {
  const { dialog } = chat;
  await page.getByRole("link", { name: "Schedules" }).click();
  await chat.button("New schedule").click();
  await dialog.getByLabel("Name").fill("Digest");
  await dialog.getByLabel("Agent").selectOption("helper");
  await dialog.getByLabel("Prompt").fill("What is new?");
  await dialog.getByLabel("Timetable").fill("0 25 * * *");
  await expect(dialog.getByRole("alert")).toContainText("25");
  await dialog.getByLabel("Timetable").fill("30 7 29 2 *");
  await dialog.getByLabel("Time zone").selectOption("Asia/Tokyo");
  await expect(dialog.getByText(/Next: .*29 Feb.*07:30/)).toBeVisible();
  await chat.button("Create schedule").click();

  const runs = page.getByRole("region", { name: "Runs" });
  for (const [index, answer] of ["Two orders.", "Nothing new."].entries()) {
    mock.script(says(answer));
    await chat.button("Run now").click();
    await expect(runs.getByRole("link", { name: /Done/ })).toHaveCount(index + 1);
  }
  expect(mock.requests[1].bytes.toString()).toContain("Two orders.");
  await chat.button("Switch off").click();
  await expect(page.getByText("Switched off")).toBeVisible();
  await runs.getByRole("link").first().click();
  await expect(chat.log).toContainText("Nothing new.");

  await page.goto(`${site.url}/docs/api`);
  await page.getByText("Run a prompt on a timetable").click();
  await expect(page.locator("#createSchedule")).toContainText(/timeZone.*An IANA name/);
});
