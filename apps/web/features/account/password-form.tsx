"use client";

import { zodResolver } from "@hookform/resolvers/zod";
import { useMutation } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { useForm } from "react-hook-form";
import { toast } from "sonner";
import { z } from "zod";
import { Button } from "@/ui/button";
import { messageOf } from "@/ui/errors";
import { Field } from "@/ui/field";
import { Notice } from "@/ui/notice";
import { SecretInput } from "@/ui/secret-input";
import { useTRPC } from "@/ui/trpc";
import { NewPassword, newPasswordHint } from "./new-password";

const Change = NewPassword.extend({ current: z.string().min(1, "Enter your current password.") });

export function PasswordForm({ email }: { email: string }): ReactNode {
  const { register, handleSubmit, reset, formState } = useForm({ resolver: zodResolver(Change) });
  const change = useMutation(useTRPC().account.changePassword.mutationOptions({ onSuccess }));

  function onSuccess(): void {
    reset();
    toast.success("Your password is changed");
  }

  return (
    <form
      method="post"
      noValidate
      onSubmit={handleSubmit((values) => change.mutate(values))}
      className="flex flex-col gap-3"
    >
      {/* Tells a password manager whose password this is. */}
      <input hidden readOnly autoComplete="username" value={email} />
      <div className="grid gap-3 sm:grid-cols-2">
        <Field label="Current password" error={formState.errors.current?.message}>
          <SecretInput autoComplete="current-password" {...register("current")} />
        </Field>
        <Field label="New password" hint={newPasswordHint} error={formState.errors.password?.message}>
          <SecretInput autoComplete="new-password" {...register("password")} />
        </Field>
      </div>
      {change.error && <Notice tone="wrong">{messageOf(change.error)}</Notice>}
      <Button type="submit" className="self-start" loading={change.isPending}>
        Change password
      </Button>
    </form>
  );
}
