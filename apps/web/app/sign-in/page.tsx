import type { Metadata } from "next";
import { redirect } from "next/navigation";
import type { ReactNode } from "react";
import { needsAdmin } from "@/features/setup/needs-admin";
import { safeReturnPath } from "@/features/sign-in/return-path";
import { SignInScreen } from "@/features/sign-in/sign-in-screen";
import { currentPerson } from "@/server/auth";

export const metadata: Metadata = { title: "Sign in" };
export const dynamic = "force-dynamic";

export default async function SignInPage({
  searchParams,
}: {
  searchParams: Promise<{ next?: string | string[] }>;
}): Promise<ReactNode> {
  const returnPath = safeReturnPath((await searchParams).next);
  if (await currentPerson()) redirect(returnPath);
  if (await needsAdmin()) redirect("/setup");
  return <SignInScreen returnPath={returnPath} />;
}
