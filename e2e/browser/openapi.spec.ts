import { expect, type Page } from "@playwright/test";
import { calls, says } from "@roundtrip/testkit";
// A product of its own, since these tests add a connector and change an agent.
import { testAlone as test } from "./chat-fixtures";

const documentWith = (summary: string): string => `
openapi: 3.0.3
info: { title: Café Depot }
servers: [{ url: /v2 }]
components:
  securitySchemes:
    key: { type: apiKey, in: header, name: X-Api-Key }
paths:
  /orders:
    get: { operationId: listOrders, tags: [Orders], summary: List orders, deprecated: true }
  /orders/{id}/labels:
    put:
      operationId: setLabels
      tags: [Orders]
      summary: ${summary}
      parameters:
        - { name: id, in: path, description: The order's number., schema: { type: string } }
        - { name: If-Match, in: header, description: Its version., schema: { type: string } }
        - { name: notify, in: query, explode: false, description: Teams., schema: { type: array, items: { type: string } } }
      requestBody:
        required: true
        description: The labels.
        content: { application/json: { schema: { type: array, items: { type: string } } } }
  /photos:
    post:
      tags: [Photos]
      summary: Upload a photo
      requestBody: { content: { multipart/form-data: {} } }
`;

const fieldOn = (page: Page) => (label: string) => page.getByLabel(label, { exact: true });

test("an admin imports operations, saves, imports again, and an agent calls one", async ({
  chat,
  page,
  site,
  shop,
  mock,
}) => {
  const { dialog } = chat;
  const field = fieldOn(page);
  const labels = dialog.getByRole("checkbox", { name: /PUT \/orders/ });
  await page.goto(`${site.url}/admin/connectors?new=1`);
  await field("Name").fill("depot");

  await test.step("pasted text that is broken is refused by line", async () => {
    await chat.button("Import from OpenAPI").click();
    await dialog.getByRole("radio", { name: "Paste" }).click();
    await field("Document text").fill("openapi: 3.0.3\npaths:\n\t/orders: {}");
    await chat.button("List operations").click();
    await expect(dialog.getByRole("alert")).toContainText("Line 3: Tabs are not allowed");
    await chat.button("Close").click();
  });

  await test.step("a wrong address is explained, and the right one lists the operations", async () => {
    shop.script({ body: "<!doctype html><title>Swagger UI</title>" }, { body: documentWith("Set an order's labels") });
    await chat.button("Import from OpenAPI").click();
    await field("Address of the document").fill(`${shop.url}/docs`);
    await chat.button("List operations").click();
    await expect(dialog.getByRole("alert")).toContainText("This is a web page");
    await field("Address of the document").fill(`${shop.url}/openapi.yaml`);
    await field("Address of the document").press("Enter");
    await expect(dialog).toContainText("3 operations");
    await chat.button("1 cannot be used").click();
    await expect(labels).toBeHidden();
    await expect(dialog.getByRole("checkbox", { name: /POST \/photos.*multipart\/form-data/ })).toBeDisabled();
    await chat.button("1 cannot be used").click();
  });

  await test.step("the chosen ones become tools, with the address and the header", async () => {
    await field("All of Orders").check();
    await expect(dialog.getByRole("status")).toHaveText(/^2 tools, about \d+ tokens per request$/);
    await chat.button("Import 2 tools").click();
    await expect(field("Base address")).toHaveValue(`${shop.url}/v2`);
    await expect(field("Tool set_labels")).toContainText(/≈ \d+ tokens/);
    await field("Value of X-Api-Key").fill("depot-key-0123456789");
    await field("Rule for depot.set_labels").selectOption("allow");
    await chat.button("Create connector").click();
    await field("Agent to add it to").selectOption("helper");
    await chat.button("Add to agent").click();
    await expect(page.getByRole("link", { name: "helper All tools" })).toBeVisible();
  });

  await test.step("a newer file, as Windows saves it, replaces the tool of the same name", async () => {
    const buffer = Buffer.from(`\ufeff${documentWith("Replace an order's labels")}`, "utf16le");
    await chat.button("Import from OpenAPI").click();
    await dialog.getByRole("radio", { name: "File" }).click();
    await field("Document file").setInputFiles({ name: "openapi.yaml", mimeType: "text/yaml", buffer });
    await chat.button("List operations").click();
    await expect(dialog).toContainText(/Café Depot.*Replaces set_labels/);
    await labels.check();
    await chat.button("Import 1 tool").click();
    await chat.button("Save").click();
    await expect(page.getByText("Saved depot", { exact: true })).toBeVisible();
    await field("Tool set_labels").getByRole("button", { name: /PUT/ }).click();
    await expect(field("Value of If-Match")).toHaveValue("{If-Match}");
    await expect(field("Body")).toHaveValue("body");
    await expect(page.getByLabel('Join the items of "notify" with commas')).toBeChecked();
  });

  const input = { id: "A 1", "If-Match": "v7", notify: ["sales", "stock"], body: ["gift", "urgent"] };
  mock.script(calls("depot__set_labels", input), says("The labels are set."));
  await page.goto(`${site.url}/?agent=helper`);
  await chat.send("Label order A 1.");
  await expect(chat.log).toContainText("The labels are set.");
  expect(mock.requests[0].bytes.toString()).toContain("Replace an order's labels");
  expect(shop.requests.slice(2)).toMatchObject([
    {
      method: "PUT",
      url: "/v2/orders/A%201/labels?notify=sales,stock",
      headers: { "if-match": "v7", "x-api-key": "depot-key-0123456789" },
      body: '["gift","urgent"]',
    },
  ]);
});

test("2,000 operations in a file too large for one request are searched, and no more than fit are imported", async ({
  chat,
  page,
  site,
}) => {
  const { dialog } = chat;
  const field = fieldOn(page);
  const paths = Array.from({ length: 2_000 }, (_, n) => [
    `/things/n${n}/state`,
    { get: { tags: [`Team ${Math.floor(n / 200)}`], responses: { 200: { description: "The state. ".repeat(150) } } } },
  ]);
  const buffer = Buffer.from(JSON.stringify({ openapi: "3.1.0", paths: Object.fromEntries(paths) }));
  await page.goto(`${site.url}/admin/connectors?new=1`);
  await chat.button("Import from OpenAPI").click();
  await dialog.getByRole("radio", { name: "File" }).click();
  await field("Document file").setInputFiles({ name: "openapi.json", mimeType: "application/json", buffer });
  await chat.button("List operations").click();

  await field("All of Team 0").check();
  expect(await dialog.getByRole("listitem").count()).toBeLessThan(50);
  await field("Search operations").fill("get n1999");
  await dialog.getByRole("checkbox", { name: /n1999/ }).check();
  await expect(dialog.getByRole("alert")).toHaveText(
    "A connector can have at most 200 tools. Choose 1 operation fewer.",
  );
  await expect(chat.button("Import 201 tools")).toBeDisabled();
  await chat.button("Untick all that are listed").click();
  await expect(dialog).toContainText("OpenAI refuses a request with more than 128 tools");
  await chat.button("Import 200 tools").click();

  await field("Name").fill("things");
  await field("Base address").fill("https://things.test");
  await chat.button("Create connector").click();
  await expect(page.getByText("Created things and added 200 rules")).toBeVisible();
});
