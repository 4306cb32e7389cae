import { secretPlaceholder } from "@roundtrip/harness";
import { startMockAnthropic } from "@roundtrip/testkit";
import { expect, onTestFinished, test } from "vitest";
import { connectModel } from "../setup/connect-model";
import { installed, serviceOn, testSecret } from "../setup/fixture";
import { discoverModels } from "./discovery";
import { currentMask } from "./mask";
import { openModel } from "./open-model";
import { listProviders } from "./operations";
import { ApiKey, BaseUrl, settleEndpoint } from "./schema";

const apiKey = "a-key-of-no-known-shape";
const model = "claude-sonnet-5-6";

async function startMock() {
  const mock = await startMockAnthropic({ apiKey, models: { "own-model": { contextTokens: 32_000 } } });
  onTestFinished(() => mock.close());
  return mock;
}

test("discovery lists the provider's models with known prices, and stores nothing", async () => {
  const [{ admin }, mock] = await Promise.all([installed(), startMock()]);

  const { models } = await discoverModels.call(admin, { baseUrl: `${mock.url}/v1/`, apiKey: ` ${apiKey}\n` });

  expect(models).toContainEqual({
    entry: expect.objectContaining({ id: "own-model" }),
    id: "own-model",
    label: "own-model",
    contextTokens: 32_000,
    price: null,
  });
  expect(models.find(({ id }) => id === model)?.price).toMatchObject({ input: 2, output: 10 });
  expect(await listProviders.call(admin, undefined)).toEqual([]);
});

test("discovery says that a wrong key was refused, without repeating it", async () => {
  const [{ admin }, mock] = await Promise.all([installed(), startMock()]);
  const error = await discoverModels.call(admin, { baseUrl: mock.url, apiKey: "not-the-right-one" }).catch((e) => e);
  expect(error).toMatchObject({ code: "forbidden", message: expect.stringContaining("The key was refused") });
  expect(error.message).not.toContain("not-the-right-one");
});

test("a stored key goes to its stored address and no other", async () => {
  const [{ admin }, mock, other] = await Promise.all([installed(), startMock(), startMock()]);
  await connectModel.call(admin, { baseUrl: mock.url, apiKey, model });

  expect((await discoverModels.call(admin, { provider: "anthropic" })).models).not.toEqual([]);
  const elsewhere = discoverModels.call(admin, { provider: "anthropic", baseUrl: other.url });
  await expect(elsewhere).rejects.toThrow("Enter a key for the new address");
});

test("a key is encrypted at rest, left out of listings, and masked along with the secret", async () => {
  const { service, admin, dump } = await installed();
  await connectModel.call(admin, { baseUrl: "https://models.invalid", apiKey, model });

  expect(await dump()).not.toContain(apiKey);
  expect(await listProviders.call(admin, undefined)).toEqual([
    {
      name: "anthropic",
      kind: "anthropic",
      baseUrl: "https://models.invalid",
      hasKey: true,
      needsKey: true,
      dialect: {},
      models: [expect.anything()],
    },
  ]);
  expect((await currentMask(service))(`${apiKey}, ${testSecret}`).text).toBe(
    `${secretPlaceholder}, ${secretPlaceholder}`,
  );
});

test("a model that cannot be opened names the fix", async () => {
  const { service, apply } = await installed();
  await apply(`providers:
    - { name: keyed, baseUrl: "https://models.invalid", apiKey: ${apiKey}, models: [{ id: org/model }] }
    - { name: keyless, baseUrl: "https://models.invalid", models: [{ id: model }] }`);
  const stranger = await serviceOn(service.settings.databaseUrl, "another secret altogether");

  expect(await openModel(service, "keyed/org/model")).toMatchObject({ provider: "keyed", id: "org/model" });
  expect(await openModel(service, "demo/demo-script")).toMatchObject({ provider: "demo", id: "demo-script" });
  await expect(openModel(service, "gone/model")).rejects.toThrow("connect it again");
  await expect(openModel(service, "keyed/gone")).rejects.toThrow("connect it again");
  await expect(openModel(service, "keyless/model")).rejects.toThrow("has no key");
  await expect(openModel(stranger, "keyed/org/model")).rejects.toThrow("another ROUNDTRIP_SECRET");
  expect((await currentMask(stranger))("text").text).toBe("text");
});

test("only an admin sees or changes providers", async () => {
  const { member, stranger } = await installed();
  for (const operation of [listProviders, discoverModels, connectModel]) {
    await expect(operation.call(member(), {})).rejects.toMatchObject({ code: "forbidden" });
    await expect(operation.call(stranger, {})).rejects.toMatchObject({ code: "unauthorized" });
  }
});

test.each([
  [" https://models.invalid/ ", "https://models.invalid"],
  ["HTTPS://Models.invalid:443/v1", "https://models.invalid"],
  ["http://models.invalid:8080/anthropic/v1//", "http://models.invalid:8080/anthropic"],
  ["https://v1", "https://v1"],
])("the address %j is stored as %j", (given, stored) => {
  expect(settleEndpoint({ baseUrl: BaseUrl.parse(given) }).baseUrl).toBe(stored);
});

test.each(["", "models.invalid", "ftp://models.invalid", "https://u:p@models.invalid", "https://models.invalid?key=1"])(
  "the address %j is refused",
  (given) => expect(BaseUrl.safeParse(given).success).toBe(false),
);

test.each([" ", "two words", "line\nbreak", "sk-…abcd", "a\0b", "a\u200bb"])("the key %j is refused", (given) => {
  expect(ApiKey.safeParse(given).success).toBe(false);
});

test("a provider's slots are set by the config file, and connecting a model keeps them", async () => {
  const { service, admin, apply } = await installed();
  const slots = async () => (await service.db.provider.findFirstOrThrow()).slots;
  await apply(`providers: [{ name: anthropic, apiKey: ${apiKey}, slots: 4 }]`);
  await connectModel.call(admin, { model });
  expect(await slots()).toBe(4);
  await expect(apply("providers: [{ name: anthropic, slots: 0 }]")).rejects.toThrow(/^line 1: The number of slots/);
  await apply("providers: [{ name: anthropic }]");
  expect(await slots()).toBeNull();
});
