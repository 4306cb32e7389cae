"use client";

import { zodResolver } from "@hookform/resolvers/zod";
import { type ReactNode, useState } from "react";
import { useForm } from "react-hook-form";
import { z } from "zod";
import { Button } from "@/ui/button";
import { Field, Input } from "@/ui/field";
import { Notice } from "@/ui/notice";
import { SecretInput } from "@/ui/secret-input";
import { useHydrated } from "@/ui/use-hydrated";
import { signInWithPassword } from "./sign-in";

const Credentials = z.object({
  email: z.string().trim().min(1, "Enter your email address."),
  password: z.string().min(1, "Enter your password."),
});

export function PasswordForm({ returnPath, isOnlyWay }: { returnPath: string; isOnlyWay: boolean }): ReactNode {
  const hydrated = useHydrated();
  const [leaving, setLeaving] = useState(false);
  const { register, handleSubmit, setError, formState } = useForm({ resolver: zodResolver(Credentials) });
  const { errors, isSubmitting } = formState;

  const submit = handleSubmit(async (credentials) => {
    const message = await signInWithPassword(credentials);
    if (message) return setError("root", { message });
    setLeaving(true);
    window.location.replace(returnPath);
  });

  return (
    <form method="post" noValidate onSubmit={submit} className="flex flex-col gap-4">
      <Field label="Email" error={errors.email?.message}>
        <Input type="email" autoComplete="username" autoFocus={isOnlyWay} {...register("email")} />
      </Field>
      <Field label="Password" error={errors.password?.message}>
        <SecretInput autoComplete="current-password" {...register("password")} />
      </Field>
      {errors.root && <Notice tone="wrong">{errors.root.message}</Notice>}
      <Button
        type="submit"
        variant={isOnlyWay ? "primary" : undefined}
        size="lg"
        className="mt-1"
        disabled={!hydrated}
        loading={isSubmitting || leaving}
      >
        Sign in
      </Button>
    </form>
  );
}
