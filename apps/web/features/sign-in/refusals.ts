import type { RefusalReason } from "@roundtrip/service";

const failed = "Signing in failed. Try again, and tell your admin if it happens again.";

const messages: Record<RefusalReason, string> = {
  off: "Single sign-on is turned off. Sign in with your password, or ask your admin.",
  not_set_up: "Roundtrip is not set up yet. Its first admin must open the link that it printed when it started.",
  unreachable: "Roundtrip cannot reach the identity provider. Try again in a moment, or tell your admin.",
  cancelled: "The identity provider did not let you in, or you cancelled there.",
  expired: "That attempt took too long, or began in another tab or browser. Try again.",
  rejected: "Roundtrip and the identity provider could not complete the sign-in. Your admin can see why.",
  no_email: "The identity provider sent no usable email address for you. Ask your admin.",
  unverified: "The identity provider does not say that your email address is verified. Verify it, or ask your admin.",
  domain:
    "Your email address is not in a domain that may sign in here. Switch accounts at the provider, or ask your admin.",
  no_role: "Your account at the identity provider has no access to Roundtrip. Ask your admin for it.",
  too_many_groups: "You are in too many groups for Roundtrip to learn them all. Ask your admin.",
  no_account: "You have no account here yet. Ask your admin to invite you.",
  taken: "Your email address belongs to an account that someone else signs in to. Ask your admin.",
  deactivated: "Your account is deactivated. Ask your admin to reactivate it.",
};

/** `reason` may come from the address, so it can be anything. */
export function refusalMessage(reason: unknown): string {
  return Object.entries(messages).find(([known]) => known === reason)?.[1] ?? failed;
}
