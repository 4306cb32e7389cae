import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import path from "node:path";
import { createAuthority } from "@roundtrip/testkit/network";
import { expect, onTestFinished, test } from "vitest";
import { currentMask } from "../providers/mask";
import { installed, serviceOn } from "../setup/fixture";
import { mailServer, signingSecret } from "./fixture";
import { getChannels, removeChannel, saveMail, saveWebhook, testChannel } from "./operations";

// Node reads its trusted certificates at start, so mail that goes out over TLS is in e2e/browser/notifications.spec.ts.

const login = { user: "agents", password: "the mail server's password" };
const settingsFor = ({ port }, more) => ({ host: "127.0.0.1", port, security: "none", from: "a@example.com", ...more });

async function tried(smtp, more) {
  const { admin } = await installed();
  await saveMail.call(admin, settingsFor(smtp, more));
  return testChannel.call(admin, { channel: "mail" });
}

test("a test mail goes to the admin who asks, with the stored password, also while mail is off", async () => {
  const smtp = await mailServer({ login });
  const { id, status } = await tried(smtp, { ...login, enabled: false });
  expect(status).toBe("sent");
  expect(smtp.mails).toMatchObject([
    {
      recipients: ["admin@example.com"],
      user: "agents",
      subject: "[Roundtrip] Test",
      messageId: expect.stringContaining(id),
    },
  ]);
  expect(smtp.mails[0].headers.get("auto-submitted")).toBe("auto-generated");
});

test("a refused password is named as the cause, and never repeated", async () => {
  const { status, problem } = await tried(await mailServer({ login }), {
    ...login,
    password: "quite another password",
  });
  expect([status, problem]).toEqual(["failed", expect.stringMatching(/^The user or password was refused .* 535 /)]);
  expect(problem).not.toContain("quite another");
});

test.each(["starttls", "tls"])("with %s, a server without TLS is sent neither password nor mail", async (security) => {
  const smtp = await mailServer({ login });
  expect((await tried(smtp, { ...login, security })).problem).toMatch(/^TLS could not be set up/);
  expect([smtp.passwords, smtp.mails]).toEqual([[], []]);
});

test.each(["starttls", "tls"])("with %s, a certificate that nobody vouches for is refused", async (mode) => {
  const folder = await mkdtemp(path.join(tmpdir(), "roundtrip-ca-"));
  onTestFinished(() => rm(folder, { recursive: true }));
  const smtp = await mailServer({ login, tls: { mode, authority: await createAuthority(folder, ["127.0.0.1"]) } });
  expect((await tried(smtp, { ...login, security: mode })).problem).toMatch(/is not trusted .* NODE_EXTRA_CA_CERTS/);
  expect(smtp.passwords).toEqual([]);
});

test("a mail server that has gone away is named", async () => {
  const smtp = await mailServer();
  const { admin } = await installed();
  await saveMail.call(admin, settingsFor(smtp));
  await smtp.close();
  expect((await testChannel.call(admin, { channel: "mail" })).problem).toContain(
    `127.0.0.1:${smtp.port} (ECONNREFUSED)`,
  );
});

test("a stored password is kept, but only for the same server, security and user", async () => {
  const smtp = await mailServer({ login });
  const { admin } = await installed();
  await saveMail.call(admin, settingsFor(smtp, login));
  const kept = settingsFor(smtp, { user: login.user, from: "new@example.com" });
  expect(await saveMail.call(admin, kept)).toBe("updated");
  for (const change of [{ host: "smtp.example.com" }, { port: 1 }, { security: "tls" }, { user: "other" }]) {
    await expect(saveMail.call(admin, { ...kept, ...change })).rejects.toThrow("Give the password again.");
  }
  expect(await testChannel.call(admin, { channel: "mail" })).toMatchObject({ status: "sent" });
});

test("credentials are sealed, masked and never shown, and every change is audited", async () => {
  const { admin, service, apply } = await installed();
  const file = `
    notifications:
      mail: { host: smtp.example.com, from: a@example.com, user: agents, password: "\${PASSWORD}" }
      webhook: { url: https://hooks.example.com/in, secret: "${signingSecret}" }`;
  const env = { PASSWORD: login.password };
  expect(await apply(file, { env })).toEqual({
    changes: ["create notifications mail", "create notifications webhook"],
    warnings: [],
  });
  expect((await apply(file, { env })).changes).toEqual([]);
  await saveWebhook.call(admin, { url: "https://hooks.example.com/in", enabled: false });

  const channels = await getChannels.call(admin);
  expect(channels).toMatchObject({ mail: { port: 587, security: "starttls" }, webhook: { enabled: false } });
  const sealed = (await service.db.channel.findMany()).map((row) => [
    row.settings,
    Buffer.from(row.sealedSecret).toString(),
  ]);
  expect((await currentMask(service))(`${login.password} ${signingSecret}`).text).not.toMatch(/server's|YSBzaWdu/);

  await removeChannel.call(admin, { channel: "mail" });
  const where = { action: { startsWith: "notifications." } };
  const entries = await service.db.auditEntry.findMany({ where, orderBy: { id: "asc" }, omit: { id: true } });
  expect(entries).toMatchObject([
    { actor: "command line", action: "notifications.created", subject: "mail", after: { credential: "set" } },
    {
      actor: "command line",
      action: "notifications.created",
      subject: "webhook",
      after: { origin: "https://hooks.example.com" },
    },
    { actor: "admin@example.com", before: { enabled: true }, after: { enabled: false } },
    { action: "notifications.removed", before: { host: "smtp.example.com" } },
  ]);
  expect(JSON.stringify(entries)).not.toContain("example.com/in");
  expect(JSON.stringify([channels, sealed, entries])).not.toMatch(/server's|YSBzaWdu/);
});

test("a password that was stored under another secret is said to be, and nothing is sent without it", async () => {
  const smtp = await mailServer();
  const { admin, service } = await installed();
  await saveMail.call(admin, settingsFor(smtp, login));
  const other = await serviceOn(service.settings.databaseUrl, "quite another secret of the service");
  const { problem } = await testChannel.call({ ...admin, service: other }, { channel: "mail" });
  expect([problem, smtp.mails]).toEqual([expect.stringContaining("another ROUNDTRIP_SECRET"), []]);
});

test.each([
  ["mail: { host: 'smtp.example.com:587', from: a@example.com }", "The port has its own field"],
  ["mail: { host: a, from: a@example.com, port: 70000 }", "The port must be a whole number from 1 to 65,535"],
  ["mail: { host: a, from: a@example.com, security: ssl }", "starttls, tls or none"],
  ['mail: { host: a, from: "a@example.com\\r\\nBcc: b@example.com" }', "Give an email address"],
  ["mail: { host: a, from: a@example.com, password: alone }", "A password needs a user name"],
  ["mail: { host: a, from: a@example.com, user: alone }", "Give the password"],
  ["webhook: { url: https://hooks.example.com }", "needs a signing secret"],
  ["webhook: { url: https://hooks.example.com, secret: whsec_c2hvcnQ= }", "24 to 64 random bytes"],
  [`webhook: { url: "https://a:b@hooks.example.com", secret: "${signingSecret}" }`, "cannot hold a user name"],
  ["webhok: { url: https://hooks.example.com }", "webhook"],
])("%s is refused with its line and the fix", async (entry, advice) => {
  const { apply, service } = await installed();
  await expect(apply(`notifications:\n  ${entry}`)).rejects.toThrow(new RegExp(`^line 2: .*${advice}`));
  expect(await service.db.channel.count()).toBe(0);
});
