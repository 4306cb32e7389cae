import { credentialOf } from "../notifications/channels";
import type { Service } from "../platform/service";
import { readSignIn } from "../sign-in/lookup";

/** The settings, beside providers and connectors, whose secrets were stored under another ROUNDTRIP_SECRET. */
export async function unreadableSettings({ db, settings: { secret } }: Service): Promise<string[]> {
  const channels = await db.channel.findMany({ where: { sealedSecret: { not: null } }, orderBy: { kind: "asc" } });
  const hasClientSecret = (await db.signInSettings.count({ where: { sealedClientSecret: { not: null } } })) > 0;
  return [
    ...channels.filter((channel) => credentialOf(secret, channel) === null).map(({ kind }) => kind),
    ...(hasClientSecret && (await readSignIn(db, secret)).clientSecret === null ? ["single sign-on"] : []),
  ];
}
