"use client";

import { useMutation } from "@tanstack/react-query";
import { Unplug } from "lucide-react";
import { useRouter, useSearchParams } from "next/navigation";
import { type ReactNode, useEffect, useRef } from "react";
import { toast } from "sonner";
import { Button } from "@/ui/button";
import { messageOf } from "@/ui/errors";
import { EmptyState, ListSkeleton } from "@/ui/states";
import { useTRPC } from "@/ui/trpc";
import { returnPath } from "./return-path";

/** Where an issuer sends a person back to. */
export function ConnectedScreen(): ReactNode {
  const params = useSearchParams();
  const router = useRouter();
  const [state, code, iss] = ["state", "code", "iss"].map((name) => params.get(name) ?? undefined);
  const leave = (): void => router.replace(returnPath());
  const { mutate, error } = useMutation(
    useTRPC().credentials.finish.mutationOptions({
      onSuccess({ connector }) {
        toast.success(`Connected ${connector}`);
        leave();
      },
    }),
  );
  // A code works once.
  const isSent = useRef(false);
  useEffect(() => {
    if (state && code && !isSent.current) mutate({ state, code, iss });
    isSent.current = true;
  }, [state, code, iss, mutate]);

  if (state && code && !error)
    return <ListSkeleton label="Finishing the sign-in" className="mx-auto w-full max-w-reading py-6" />;
  return (
    <EmptyState
      icon={Unplug}
      title="The connector was not connected"
      description={error ? messageOf(error) : refusalInWords(params.get("error"))}
      className="flex-1 pb-32"
      action={<Button onClick={leave}>Go back</Button>}
    />
  );
}

/** Only the code is shown, because anyone can put words into this page's address. */
function refusalInWords(code: string | null): string {
  if (code === "access_denied") return "The sign-in was cancelled or refused.";
  return `The sign-in did not finish${code && /^\w{1,40}$/.test(code) ? ` (${code})` : ""}. Try again, or tell an admin.`;
}
