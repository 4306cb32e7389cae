import { signInMethods } from "@roundtrip/service";
import type { Metadata } from "next";
import { redirect } from "next/navigation";
import type { ReactNode } from "react";
import { needsAdmin } from "@/features/setup/needs-admin";
import { refusalMessage } from "@/features/sign-in/refusals";
import { safeReturnPath } from "@/features/sign-in/return-path";
import { SignInScreen } from "@/features/sign-in/sign-in-screen";
import { currentPerson } from "@/server/auth";
import { getService } from "@/server/service";

export const metadata: Metadata = { title: "Sign in" };

export default async function SignInPage({
  searchParams,
}: {
  searchParams: Promise<Record<string, string | string[] | undefined>>;
}): Promise<ReactNode> {
  const { next, refusal, sso } = await searchParams;
  const returnPath = safeReturnPath(next);
  const person = await currentPerson();
  // An admin who tries the provider is signed in already, and must still see what came of it.
  if (person && refusal === undefined && sso === undefined) redirect(returnPath);
  if (await needsAdmin()) redirect("/setup");
  return (
    <SignInScreen
      methods={await signInMethods(await getService())}
      returnPath={returnPath}
      refusal={refusal === undefined ? undefined : refusalMessage(refusal)}
      signedInAs={person?.email}
    />
  );
}
