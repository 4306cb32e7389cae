"use client";

import { zodResolver } from "@hookform/resolvers/zod";
import { useMutation } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { useForm } from "react-hook-form";
import { z } from "zod";
import { NewPassword, newPasswordHint } from "@/features/account/new-password";
import { signInWithPassword } from "@/features/sign-in/sign-in";
import { Button } from "@/ui/button";
import { messageOf } from "@/ui/errors";
import { Field, Input } from "@/ui/field";
import { Notice } from "@/ui/notice";
import { signInPath } from "@/ui/paths";
import { SecretInput } from "@/ui/secret-input";
import { SoloPage } from "@/ui/solo-page";
import { useTRPCClient } from "@/ui/trpc";
import { useHydrated } from "@/ui/use-hydrated";
import { Steps } from "./steps";

const Admin = NewPassword.extend({
  email: z
    .string()
    .trim()
    .regex(/^[^\s@]+@[^\s@]+$/, "Enter an email address, such as you@example.com."),
});

export function AdminStep({ token }: { token: string }): ReactNode {
  const client = useTRPCClient();
  const hydrated = useHydrated();
  const { register, handleSubmit, formState } = useForm({ resolver: zodResolver(Admin) });
  const create = useMutation({
    async mutationFn(admin: z.output<typeof Admin>): Promise<void> {
      await client.setup.createAdmin.mutate({ token, ...admin });
      const problem = await signInWithPassword(admin);
      // The admin exists either way, and the spent token leaves the address bar.
      window.location.replace(problem ? signInPath("/setup") : "/setup");
    },
  });

  return (
    <SoloPage
      title="Create the first admin"
      description="This account connects models and decides what agents may do."
      aside={<Steps current="Admin" />}
    >
      <form
        method="post"
        noValidate
        onSubmit={handleSubmit((admin) => create.mutate(admin))}
        className="flex flex-col gap-4"
      >
        <Field label="Email" hint="You sign in with it. No mail is sent." error={formState.errors.email?.message}>
          <Input type="email" autoComplete="username" autoFocus {...register("email")} />
        </Field>
        <Field label="Password" hint={newPasswordHint} error={formState.errors.password?.message}>
          <SecretInput autoComplete="new-password" {...register("password")} />
        </Field>
        {create.error && <Notice tone="wrong">{messageOf(create.error)}</Notice>}
        <Button
          type="submit"
          variant="primary"
          size="lg"
          className="mt-1"
          disabled={!hydrated}
          loading={create.isPending || create.isSuccess}
        >
          Create admin
        </Button>
      </form>
    </SoloPage>
  );
}

export function MissingToken(): ReactNode {
  return (
    <SoloPage
      title="Open your set-up link"
      description="Roundtrip has no admin yet. To create one, use the link that the start command printed. Its one-time token shows that this server is yours."
      aside={<Steps current="Admin" />}
    >
      <p className="rounded-md border bg-subtle px-3 py-2.5 font-mono text-meta text-text-3">
        http://…<span className="text-text">/setup?token=</span>…
      </p>
      <p className="text-text-3">Lost it? Restart Roundtrip, and it prints the link again.</p>
    </SoloPage>
  );
}
