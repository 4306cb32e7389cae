import { readFile } from "node:fs/promises";
import { expect } from "@playwright/test";
import { says } from "@roundtrip/testkit";
import { test } from "./chat-fixtures";

test("a run's cost is found in Usage, narrowed down, exported, and one click from its requests", async ({
  chat,
  mock,
  product,
}) => {
  test.slow();
  const { page } = chat;
  const model = `mock-${new URL(mock.url).port}/claude-sonnet-5-6`;
  const usage = `${product.url}/usage?${new URLSearchParams({ model })}`;
  const ranking = (by: string) => page.getByRole("table", { name: `Usage by ${by}` });

  await test.step("with nothing spent, it says that the demo is not counted", async () => {
    await page.goto(usage);
    await expect(page.getByText("Demo runs cost nothing and are not counted.")).toBeVisible();
    await expect(chat.button("Export")).toBeDisabled();
  });

  mock.script(says("Forty-two."));
  await page.getByRole("link", { name: "Chat", exact: true }).click();
  await page.getByRole("combobox", { name: "Agent" }).selectOption("helper");
  await chat.send("What does it all cost?");
  await expect(chat.button("Copy answer")).toBeVisible();
  await page.goto(usage);

  await test.step("a row narrows the view, and Back widens it", async () => {
    await ranking("person").getByRole("button", { name: "admin@example.com" }).click();
    await expect(ranking("agent").getByRole("rowheader")).toHaveText(["helper"]);
    await expect(page).toHaveURL(/person=admin%40example.com/);
    await page.goBack();
    await expect(ranking("person")).toBeVisible();
    await page.getByRole("radio", { name: "Group" }).click();
    await expect(ranking("group").getByRole("rowheader")).toHaveText(["(No group)"]);
    await expect(page.getByText("A person in two groups counts in both")).toBeVisible();
    await page.getByRole("radio", { name: "Agent" }).click();
  });

  await test.step("the keyboard reads the chart, empty days included", async () => {
    await page.getByRole("combobox", { name: "Range" }).selectOption("7d");
    await expect(page.locator("[aria-busy=true]")).toHaveCount(0);
    const chart = page.getByRole("region", { name: "Spend per day" });
    await chart.getByRole("application", { name: /^Spend per day, by agent/ }).focus();
    await page.keyboard.press("ArrowRight");
    await expect(chart.getByRole("status")).toContainText("helper $0.00");
  });

  await test.step("the export follows the filters", async () => {
    await chat.button("Export").click();
    const download = page.waitForEvent("download");
    await page.getByRole("menuitem", { name: "Every request" }).click();
    const lines = (await readFile(await (await download).path(), "utf8")).trim().split("\r\n");
    expect(lines.slice(1)).toEqual([expect.stringContaining(`"admin@example.com","","helper","${model}",0.0`)]);
  });

  await test.step("it fits a phone, top bar and all", async () => {
    await page.setViewportSize({ width: 390, height: 844 });
    await expect(chat.button("Export")).toBeInViewport({ ratio: 1 });
    const more = page.getByRole("navigation", { name: "Main" }).getByRole("button", { name: /^Usage/ });
    await expect(more).toBeInViewport({ ratio: 1 });
    await more.click();
    await expect(page.getByRole("menuitem", { name: /^Admin/ })).toBeInViewport({ ratio: 1 });
    await page.keyboard.press("Escape");
    await page.setViewportSize({ width: 1440, height: 900 });
  });

  await expect(page.getByRole("table", { name: "Costliest runs" })).toContainText("Run 1 · admin@example.com");
  await page.getByRole("link", { name: "What does it all cost?" }).click();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("What does it all cost?");
  await expect(page.getByRole("listbox", { name: "Waterfall" })).toContainText("Request 1");
});
