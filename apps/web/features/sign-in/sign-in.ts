import { signIn } from "next-auth/react";

/** Resolves to what went wrong, or to null once signed in. */
export async function signInWithPassword(credentials: { email: string; password: string }): Promise<string | null> {
  const result = await signIn("credentials", { ...credentials, redirect: false }).catch(() => undefined);
  if (!result) return "Roundtrip did not answer. Check your connection, then try again.";
  if (result.error === "CredentialsSignin") return "That email and password do not match. Check both and try again.";
  if (result.error) return result.error;
  return result.ok ? null : "Signing in failed. Try again.";
}
