import { useMutation, useQueryClient } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { Button } from "@/ui/button";
import { ConfirmDialog } from "@/ui/dialog";
import { messageOf } from "@/ui/errors";
import { Input } from "@/ui/field";
import { Section } from "@/ui/form-parts";
import { formatCount, formatRelativeTime } from "@/ui/format";
import { limits } from "@/ui/limits";
import { useTRPC } from "@/ui/trpc";
import type { Settings } from "./values";

export function LinkedPeople({ people }: { people: Settings["linked"] }): ReactNode {
  const trpc = useTRPC();
  const queryClient = useQueryClient();
  const [search, setSearch] = useState("");
  const [chosen, setChosen] = useState("");
  const unlink = useMutation(
    trpc.signIn.unlink.mutationOptions({
      onSuccess: () => setChosen(""),
      onSettled: () => queryClient.invalidateQueries(trpc.signIn.get.queryFilter()),
    }),
  );
  const found = people.filter(({ email }) => email.includes(search.trim().toLowerCase()));

  function choose(email: string): void {
    unlink.reset();
    setChosen(email);
  }

  return (
    <Section
      title="Linked people"
      hint={`${formatCount(people.length, "person", "people")}, the latest sign-in first.`}
    >
      {(search || people.length > limits.linkedPeopleShownMax) && (
        <Input
          type="search"
          aria-label="Find a linked person"
          placeholder="Find by email"
          value={search}
          onChange={(event) => setSearch(event.target.value)}
          onKeyDown={(event) => event.key === "Enter" && event.preventDefault()}
        />
      )}
      <ul className="divide-y rounded-md border">
        {found.slice(0, limits.linkedPeopleShownMax).map(({ email, subject, signedInAt }) => (
          <li key={email} className="flex items-center gap-3 px-3 py-2">
            <div className="min-w-0 flex-1">
              <p className="truncate">{email}</p>
              <p className="truncate font-mono text-meta text-text-3">{subject}</p>
            </div>
            <span className="text-meta text-text-3">{formatRelativeTime(signedInAt)}</span>
            <Button size="sm" aria-label={`Unlink ${email}`} onClick={() => choose(email)}>
              Unlink
            </Button>
          </li>
        ))}
        {found.length === 0 && <li className="px-3 py-2 text-text-3">Nobody who is linked has such an email.</li>}
      </ul>
      <ConfirmDialog
        open={chosen !== ""}
        onOpenChange={() => setChosen("")}
        title={`Unlink ${chosen}?`}
        description="Whoever next signs in with this verified address gets the account and its threads. To shut someone out, deactivate them instead."
        confirmLabel="Unlink"
        onConfirm={() => unlink.mutate({ email: chosen })}
        loading={unlink.isPending}
        error={unlink.error ? messageOf(unlink.error) : undefined}
      />
    </Section>
  );
}
