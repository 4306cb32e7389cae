"use client";

import { zodResolver } from "@hookform/resolvers/zod";
import { skipToken, useMutation, useQuery } from "@tanstack/react-query";
import Link from "next/link";
import { type ReactNode, useSyncExternalStore } from "react";
import { useForm } from "react-hook-form";
import { signInWithPassword } from "@/features/sign-in/sign-in";
import { Button } from "@/ui/button";
import { isOutage, messageOf } from "@/ui/errors";
import { Field, Input } from "@/ui/field";
import { Notice } from "@/ui/notice";
import { SecretInput } from "@/ui/secret-input";
import { SoloPage } from "@/ui/solo-page";
import { ListSkeleton } from "@/ui/states";
import { type Outputs, useTRPCClient } from "@/ui/trpc";
import { NewPassword, newPasswordHint } from "./new-password";

function onHashChange(notify: () => void): () => void {
  window.addEventListener("hashchange", notify);
  return () => window.removeEventListener("hashchange", notify);
}

/** Mail programs and chats may take a full stop or a bracket for part of the link. */
function readSecret(): string {
  return window.location.hash.match(/[\w-]+/)?.[0] ?? "";
}

/** What an invitation or a reset link opens. */
export function SetPasswordScreen(): ReactNode {
  const client = useTRPCClient();
  const secret = useSyncExternalStore(onHashChange, readSecret, () => null);
  const { data, error } = useQuery({
    queryKey: ["link", secret],
    queryFn: secret === null ? skipToken : () => client.links.inspect.mutate({ secret }),
  });
  if (data && secret) return <Choose key={secret} secret={secret} {...data} />;
  if (!error) {
    return (
      <SoloPage title="Choose a password">
        <ListSkeleton label="Checking the link" className="p-0" />
      </SoloPage>
    );
  }
  return (
    <SoloPage
      title={isOutage(error) ? "The link could not be checked" : "This link does not work"}
      description={messageOf(error)}
    >
      <Button asChild size="lg">
        <Link href="/sign-in">Go to sign-in</Link>
      </Button>
    </SoloPage>
  );
}

function Choose({ secret, email, invited }: Outputs["links"]["inspect"] & { secret: string }): ReactNode {
  const client = useTRPCClient();
  const { register, handleSubmit, formState } = useForm({ resolver: zodResolver(NewPassword) });
  const redeem = useMutation({
    async mutationFn({ password }: { password: string }): Promise<void> {
      await client.links.redeem.mutate({ secret, password });
      const problem = await signInWithPassword({ email, password });
      // Someone else may have been signed in at this tab, and left drafts.
      sessionStorage.clear();
      window.location.replace(problem ? "/sign-in" : "/");
    },
  });
  const footer = invited && (
    <p className="px-1 text-center text-meta text-text-3">Reviewers and admins can read your threads.</p>
  );
  return (
    <SoloPage
      title={invited ? "Welcome to Roundtrip" : "Choose a new password"}
      description={
        invited ? "You have been invited. Choose a password to get started." : "This signs you out everywhere else."
      }
      footer={footer}
    >
      <form
        method="post"
        noValidate
        onSubmit={handleSubmit((values) => redeem.mutate(values))}
        className="flex flex-col gap-4"
      >
        <Field label="Email">
          <Input readOnly autoComplete="username" value={email} className="border-line bg-subtle text-text-2" />
        </Field>
        <Field label="Password" hint={newPasswordHint} error={formState.errors.password?.message}>
          <SecretInput autoFocus autoComplete="new-password" {...register("password")} />
        </Field>
        {redeem.error && <Notice tone="wrong">{messageOf(redeem.error)}</Notice>}
        <Button
          type="submit"
          variant="primary"
          size="lg"
          className="mt-1"
          loading={redeem.isPending || redeem.isSuccess}
        >
          Save and sign in
        </Button>
      </form>
    </SoloPage>
  );
}
