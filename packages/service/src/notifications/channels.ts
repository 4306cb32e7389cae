import { isDeepStrictEqual } from "node:util";
import { type Actor, audit } from "../audit/record";
import { FieldError } from "../config/fields";
import type { Outcome } from "../config/transaction";
import { seal, sha256, unseal } from "../platform/crypto";
import type { Channel, ChannelKind } from "../platform/generated/client";
import type { Db } from "../platform/service";
import { owners } from "../secret/owners";
import { type MailEntry, MailSettings, signingSecretPrefix, type WebhookEntry, type WebhookSettings } from "./schema";

const standardPorts = { starttls: 587, tls: 465, none: 25 };

/** The mail password or the signing secret. Null if there is none, or it was stored under another ROUNDTRIP_SECRET. */
export function credentialOf(secret: string, { kind, sealedSecret }: Channel): string | null {
  return sealedSecret && unseal(secret, owners.channel(kind), sealedSecret);
}

/** What must never reach a model or a log. */
export function secretsOfChannel(secret: string, channel: Channel): string[] {
  const credential = credentialOf(secret, channel);
  if (credential === null) return [];
  return [channel.kind === "webhook" ? credential.slice(signingSecretPrefix.length) : credential];
}

/** Replaces the settings whole, except that an omitted password is kept. */
export async function storeMail(tx: Db, actor: Actor, secret: string, entry: MailEntry): Promise<Outcome> {
  const { enabled, password, port = standardPorts[entry.security], ...given } = entry;
  const settings = { ...given, port };
  if (password !== undefined && !settings.user) throw new FieldError(["user"], "A password needs a user name.");
  const stored = await tx.channel.findUnique({ where: { kind: "mail" } });
  const credential = settings.user ? (password ?? keptPassword(secret, stored, settings)) : null;
  return replace(tx, actor, secret, stored, { kind: "mail", enabled, settings, credential });
}

/** A stored password goes only where, and how, it went before. Otherwise a browser could have it sent anywhere. */
function keptPassword(secret: string, stored: Channel | null, settings: MailSettings): string {
  const password = stored && credentialOf(secret, stored);
  if (!password) throw new FieldError(["password"], "Give the password of the mail server's user.");
  if (isDeepStrictEqual({ ...MailSettings.parse(stored.settings), from: settings.from }, settings)) return password;
  throw new FieldError(["password"], "The server, its security or the user has changed. Give the password again.");
}

/** Replaces the settings whole, except that an omitted secret is kept: only signatures are ever sent. */
export async function storeWebhook(tx: Db, actor: Actor, secret: string, entry: WebhookEntry): Promise<Outcome> {
  const stored = await tx.channel.findUnique({ where: { kind: "webhook" } });
  const credential = entry.secret ?? (stored && credentialOf(secret, stored));
  if (!credential) throw new FieldError(["secret"], "The webhook needs a signing secret.");
  const { enabled, url } = entry;
  return replace(tx, actor, secret, stored, { kind: "webhook", enabled, settings: { url }, credential });
}

interface OpenChannel {
  kind: ChannelKind;
  enabled: boolean;
  settings: MailSettings | WebhookSettings;
  credential: string | null;
}

async function replace(
  tx: Db,
  actor: Actor,
  secret: string,
  stored: Channel | null,
  channel: OpenChannel,
): Promise<Outcome> {
  const { kind, enabled, settings, credential } = channel;
  const before = stored && shown(stored);
  const isSameCredential = credential === (stored && credentialOf(secret, stored));
  if (isSameCredential && stored?.enabled === enabled && isDeepStrictEqual(stored.settings, { ...settings }))
    return "unchanged";

  const data = {
    enabled,
    settings,
    sealedSecret: credential === null ? null : seal(secret, owners.channel(kind), credential),
  };
  await tx.channel.upsert({ where: { kind }, create: { kind, ...data }, update: data });
  // This change may be what they were failing for lack of.
  await tx.$executeRaw`
    UPDATE deliveries SET due_at = now() WHERE status = 'pending' AND channel::text = ${kind} AND attempts > 0`;

  const outcome = stored ? "updated" : "created";
  const after = { ...shown(channel), ...(!isSameCredential && { credential: credential ? "set" : "removed" }) };
  await audit(tx, actor, { action: `notifications.${outcome}`, subject: kind, before, after });
  return outcome;
}

/** False if there was none. */
export async function deleteChannel(tx: Db, actor: Actor, kind: ChannelKind): Promise<boolean> {
  const stored = await tx.channel.findUnique({ where: { kind } });
  if (!stored) return false;
  await tx.channel.delete({ where: { kind } });
  await audit(tx, actor, { action: "notifications.removed", subject: kind, before: shown(stored) });
  return true;
}

/** Many receivers keep a secret in their address's path, so of that the log shows only whether it changed. */
function shown({ enabled, settings }: { enabled: boolean; settings: unknown }): object {
  const { url, ...rest } = Object(settings);
  if (typeof url !== "string") return { enabled, ...rest };
  const pathDigest = Buffer.from(sha256(url)).toString("hex").slice(0, 4);
  return { enabled, ...rest, origin: new URL(url).origin, pathDigest };
}
