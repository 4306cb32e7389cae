import { getCsrfToken, signIn } from "next-auth/react";
import { z } from "zod";
import { refusalMessage } from "./refusals";

const noAnswer = "Roundtrip did not answer. Check your connection, then try again.";

const Departure = z.object({ url: z.url({ protocol: /^https?$/ }).optional(), refusal: z.string().optional() });

/** Resolves to what went wrong, or to null once signed in. */
export async function signInWithPassword(credentials: { email: string; password: string }): Promise<string | null> {
  const result = await signIn("credentials", { ...credentials, redirect: false }).catch(() => undefined);
  if (!result) return noAnswer;
  if (result.error === "CredentialsSignin") return "That email and password do not match. Check both and try again.";
  if (result.error) return result.error;
  return result.ok ? null : "Signing in failed. Try again.";
}

/** Resolves to what went wrong, or to null once the browser is on its way to the identity provider. */
export async function leaveForProvider(origin: string, returnPath: string): Promise<string | null> {
  if (window.location.origin !== origin) {
    // The provider returns to the public address, to which no cookie from here would be sent.
    window.location.assign(`${origin}/sign-in?${new URLSearchParams({ sso: "", next: returnPath })}`);
    return null;
  }
  try {
    const body = new URLSearchParams({
      csrfToken: (await getCsrfToken()) ?? "",
      callbackUrl: returnPath,
      json: "true",
    });
    const response = await fetch("/api/auth/signin/oidc", { method: "POST", body });
    const { url, refusal } = Departure.parse(await response.json());
    if (!url) return refusalMessage(refusal);
    window.location.assign(url);
    return null;
  } catch {
    return noAnswer;
  }
}
