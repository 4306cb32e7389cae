import Link from "next/link";
import type { ReactNode } from "react";
import { usePerson } from "@/features/shell/person";
import { Button } from "@/ui/button";
import { Notice } from "@/ui/notice";

/** Says that a model is missing, and who can put that right. */
export function NoModelNotice({ children }: { children: ReactNode }): ReactNode {
  const isAdmin = usePerson().role === "admin";
  const connect = (
    <Button asChild>
      <Link href="/agents?connect=1">Connect a model</Link>
    </Button>
  );
  return (
    <Notice action={isAdmin && connect}>
      {children} {!isAdmin && "An admin can connect a model."}
    </Notice>
  );
}
