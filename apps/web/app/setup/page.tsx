import type { Metadata } from "next";
import { redirect } from "next/navigation";
import type { ReactNode } from "react";
import { AdminStep, MissingToken } from "@/features/setup/admin-step";
import { BudgetsStep } from "@/features/setup/budgets-step";
import { ModelStep } from "@/features/setup/model-step";
import { needsAdmin } from "@/features/setup/needs-admin";
import { currentPerson } from "@/server/auth";

export const metadata: Metadata = { title: "Set up" };
export const dynamic = "force-dynamic";

/** The step follows from what the server holds and from the address, so a reload lands on the right one. */
export default async function SetupPage({
  searchParams,
}: {
  searchParams: Promise<Record<string, string | string[] | undefined>>;
}): Promise<ReactNode> {
  const { token, agent } = await searchParams;
  if (await needsAdmin()) return typeof token === "string" && token ? <AdminStep token={token} /> : <MissingToken />;
  const person = await currentPerson();
  if (!person) redirect("/sign-in");
  if (person.role !== "admin") redirect("/");
  return typeof agent === "string" ? <BudgetsStep agent={agent} /> : <ModelStep />;
}
