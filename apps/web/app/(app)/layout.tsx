import { redirect } from "next/navigation";
import type { ReactNode } from "react";
import { needsAdmin } from "@/features/setup/needs-admin";
import { PersonProvider } from "@/features/shell/person";
import { TopBar } from "@/features/shell/top-bar";
import { GoToSignIn } from "@/features/sign-in/go-to-sign-in";
import { currentPerson } from "@/server/auth";

export const dynamic = "force-dynamic";

export default async function SignedInLayout({ children }: { children: ReactNode }): Promise<ReactNode> {
  const person = await currentPerson();
  if (!person) return (await needsAdmin()) ? redirect("/setup") : <GoToSignIn />;
  return (
    <PersonProvider person={person}>
      <div className="flex h-dvh flex-col">
        <TopBar />
        <main id="main" className="flex min-h-0 flex-1">
          {children}
        </main>
      </div>
    </PersonProvider>
  );
}
