import { isIP } from "node:net";
import { z } from "zod";
import { address, figure, prose, wholeNumber } from "../config/fields";
import { limits } from "../limits";
import { Email } from "../people/schema";

export const signingSecretPrefix = "whsec_";

const Enabled = z.boolean('"enabled" must be true or false.').default(true);

const Host = z
  .string()
  .trim()
  .toLowerCase()
  .max(limits.hostCharsMax, `A host's name can have at most ${limits.hostCharsMax} characters.`)
  .refine(
    (host) => isIP(host) !== 0 || /^[a-z\d_][a-z\d_.-]*$/.test(host),
    "Give the mail server's name or IP address alone, such as smtp.example.com. The port has its own field.",
  );

export const MailEntry = z.strictObject({
  enabled: Enabled,
  host: Host,
  port: wholeNumber("The port", 65_535).optional(),
  security: z.enum(["starttls", "tls", "none"], "The security must be starttls, tls or none.").default("starttls"),
  user: prose("The user name", limits.emailCharsMax).trim().default(""),
  password: prose("The password", limits.apiKeyCharsMax)
    .min(1, "The password is empty. Give one, or leave it out to keep the stored one.")
    .optional(),
  from: Email,
});
export type MailEntry = z.output<typeof MailEntry>;

export const MailSettings = MailEntry.omit({ enabled: true, password: true }).required();
export type MailSettings = z.output<typeof MailSettings>;

const SigningSecret = z
  .string()
  .trim()
  .refine(
    isSigningSecret,
    `The signing secret must be ${signingSecretPrefix} and then ${limits.signingKeyBytesMin} to ` +
      `${figure(limits.signingKeyBytesMax)} random bytes in base64, as from: openssl rand -base64 32.`,
  );

export const WebhookEntry = z.strictObject({
  enabled: Enabled,
  url: address({
    example: "https://hooks.example.com/roundtrip",
    secretsGo: "The signature shows the receiver who is calling.",
    exact: true,
  }),
  secret: SigningSecret.optional(),
});
export type WebhookEntry = z.output<typeof WebhookEntry>;

export const WebhookSettings = z.object({ url: z.string() });
export type WebhookSettings = z.output<typeof WebhookSettings>;

export const NotificationsEntry = z.object({ mail: MailEntry.optional(), webhook: WebhookEntry.optional() });
export type NotificationsEntry = z.output<typeof NotificationsEntry>;

export function signingKeyOf(secret: string): Buffer {
  return Buffer.from(secret.slice(signingSecretPrefix.length), "base64");
}

/** Node reads base64 leniently and a receiver's library may not, so only the one exact spelling passes. */
function isSigningSecret(secret: string): boolean {
  const key = signingKeyOf(secret);
  const fits = key.length >= limits.signingKeyBytesMin && key.length <= limits.signingKeyBytesMax;
  return fits && secret === signingSecretPrefix + key.toString("base64");
}
