import { expect, test } from "vitest";
import { parse, stringify } from "yaml";
import { installed } from "../setup/fixture";
import { exportConfig } from "./export";
import { everything } from "./fixture";

const env = { WEBHOOK_URL: "https://hooks.invalid/hidden" };

async function exported() {
  const original = await installed();
  await original.apply(everything);
  return { ...original, text: await exportConfig(original.service) };
}

test("an export holds every section and no secret, and applying it changes nothing", async () => {
  const { text, apply } = await exported();
  expect(Object.keys(parse(text)).sort()).toEqual(Object.keys(parse(everything)).sort());
  expect(text).not.toMatch(/hidden|scrypt/);
  expect((await apply(text, { env })).changes).toEqual([]);
});

test("with its secrets put back, an export sets another installation up alike", async () => {
  const { text } = await exported();
  const [config, { notifications, signIn }] = [parse(text), parse(everything)];
  config.notifications.mail.password = notifications.mail.password;
  config.notifications.webhook.secret = notifications.webhook.secret;
  config.signIn.oidc.clientSecret = signIn.oidc.clientSecret;

  const other = await installed();
  await other.apply(stringify(config), { env });
  expect(await exportConfig(other.service)).toBe(text);
});

test("a secret that was also written where it is not encrypted is masked", async () => {
  const { apply, service } = await exported();
  await apply("connectors: [{ name: notes, kind: mcp, command: notes, args: [--key=a-hidden-provider-key] }]");
  expect(await exportConfig(service)).not.toContain("hidden");
});
