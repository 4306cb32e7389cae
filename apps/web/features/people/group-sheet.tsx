"use client";

import { useMutation, useQuery } from "@tanstack/react-query";
import { X } from "lucide-react";
import Link from "next/link";
import { type FormEvent, type ReactNode, useState } from "react";
import { toast } from "sonner";
import { Badge } from "@/ui/badge";
import { Button, IconButton } from "@/ui/button";
import { Sheet } from "@/ui/dialog";
import { messageOf } from "@/ui/errors";
import { formatCount } from "@/ui/format";
import { Notice } from "@/ui/notice";
import { agentPath, personPath, rulePath } from "@/ui/paths";
import { PeopleInput } from "@/ui/people-input";
import { ErrorState, ListSkeleton } from "@/ui/states";
import { useTRPC } from "@/ui/trpc";
import { type Group, usesOf } from "./group-table";
import { Part } from "./parts";
import { useRefresh } from "./use-refresh";

const row = "flex min-h-8 items-center justify-between gap-3";

/** Closed while `name` is empty. */
export function GroupSheet({ name, onClose }: { name: string; onClose(): void }): ReactNode {
  return (
    <Sheet open={name !== ""} onOpenChange={onClose} title={name} className="w-[min(30rem,100vw)]">
      <div className="min-h-0 overflow-y-auto px-5">{name && <Content key={name} name={name.toLowerCase()} />}</div>
    </Sheet>
  );
}

function Content({ name }: { name: string }): ReactNode {
  const { data, error, isPending, refetch } = useQuery(useTRPC().groups.list.queryOptions());
  if (isPending) return <ListSkeleton label="Loading the group" className="px-0" />;
  if (!data) return <ErrorState title="The group did not load" error={error} onRetry={refetch} />;
  const group = data.find((other) => other.name === name) ?? {
    name,
    members: [],
    rules: [],
    agents: [],
    sharedThreads: 0,
  };
  return (
    <>
      <Members group={group} />
      <Uses group={group} />
    </>
  );
}

function Members({ group: { name, members } }: { group: Group }): ReactNode {
  const [typed, setTyped] = useState<string[]>([]);
  const change = useMutation(useTRPC().groups.change.mutationOptions({ onSuccess: useRefresh() }));

  function add(event: FormEvent): void {
    event.preventDefault();
    const emails = typed.flatMap((text) => text.split(/[\s,;]+/)).filter(Boolean);
    change.mutate({ name, add: emails }, { onSuccess: () => setTyped([]) });
  }

  function remove(email: string): void {
    const onSuccess = (): unknown => toast.success(`Removed ${email} from ${name}`);
    change.mutate({ name, remove: [email] }, { onSuccess });
  }

  return (
    <Part title="Members" hint={members.length === 0 && "Nobody is in this group yet."}>
      <form onSubmit={add} className="grid grid-cols-[minmax(0,1fr)_auto] items-start gap-2">
        <PeopleInput aria-label="People to add" value={typed} onChange={setTyped} />
        <Button
          type="submit"
          className="h-8"
          disabled={typed.length === 0}
          loading={change.isPending && typed.length > 0}
        >
          Add
        </Button>
      </form>
      {change.error && <Notice tone="wrong">{messageOf(change.error)}</Notice>}
      <ul className="empty:hidden">
        {members.map(({ email, active }) => (
          <li key={email} className={row}>
            <Link href={personPath(email)} prefetch={false} className="truncate hover:underline">
              {email}
            </Link>
            {!active && <Badge className="mr-auto">Deactivated</Badge>}
            <IconButton label={`Remove ${email}`} size="sm" onClick={() => remove(email)}>
              <X />
            </IconButton>
          </li>
        ))}
      </ul>
    </Part>
  );
}

function Uses({ group }: { group: Group }): ReactNode {
  const rules = group.rules.map(({ name, tool, effect, as }) => ({
    name,
    href: rulePath(name),
    use: {
      subject: `Rule: ${effect} ${tool}`,
      exception: `Exempt from: ${effect} ${tool}`,
      approver: `Approves ${tool}`,
    }[as],
  }));
  const agents = group.agents.map((name) => ({ name, href: agentPath(name), use: "May use this agent" }));
  return (
    <Part title="Used by" hint={!usesOf(group) && "No rule, agent or shared thread names this group."}>
      <ul className="empty:hidden">
        {[...rules, ...agents].map(({ name, href, use }) => (
          <li key={`${name} ${use}`} className={row}>
            <Link href={href} prefetch={false} className="truncate font-medium hover:underline">
              {name}
            </Link>
            <span className="truncate text-text-3">{use}</span>
          </li>
        ))}
        {group.sharedThreads > 0 && <li className={row}>{formatCount(group.sharedThreads, "shared thread")}</li>}
      </ul>
    </Part>
  );
}
