"use client";

import { useMutation, useQueryClient } from "@tanstack/react-query";
import { Plus } from "lucide-react";
import { type FormEvent, type ReactNode, useState } from "react";
import { Button } from "@/ui/button";
import { messageOf } from "@/ui/errors";
import { Field, Input, Select } from "@/ui/field";
import { Notice } from "@/ui/notice";
import { ShownOnce } from "@/ui/shown-once";
import { useTRPC } from "@/ui/trpc";

const lives = [7, 30, 90, 365];

export function NewToken(): ReactNode {
  const trpc = useTRPC();
  const queryClient = useQueryClient();
  const [name, setName] = useState("");
  const [days, setDays] = useState(90);
  const create = useMutation(trpc.tokens.create.mutationOptions({ onSuccess }));

  function onSuccess(): Promise<void> {
    setName("");
    return queryClient.invalidateQueries(trpc.tokens.list.queryFilter());
  }

  function submit(event: FormEvent): void {
    event.preventDefault();
    create.mutate({ name, days });
  }

  return (
    <>
      <form onSubmit={submit} className="flex flex-wrap items-end gap-3">
        <Field label="Name" className="grow basis-48">
          <Input
            placeholder="What it is for"
            autoComplete="off"
            value={name}
            onChange={({ target }) => setName(target.value)}
          />
        </Field>
        <Field label="Expires in">
          <Select value={days} onChange={({ target }) => setDays(Number(target.value))}>
            {lives.map((life) => (
              <option key={life} value={life}>
                {life} days
              </option>
            ))}
          </Select>
        </Field>
        <Button type="submit" className="h-8" loading={create.isPending}>
          <Plus />
          Create token
        </Button>
      </form>
      {create.error && <Notice tone="wrong">{messageOf(create.error)}</Notice>}
      {create.data && (
        <ShownOnce
          label="Your new token"
          secret={create.data.token}
          hint="Send it in the header Authorization: Bearer."
        />
      )}
    </>
  );
}
