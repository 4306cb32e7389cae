"use client";

import { useQuery } from "@tanstack/react-query";
import { Plus, Users } from "lucide-react";
import { type FormEvent, type ReactNode, useState } from "react";
import { Button } from "@/ui/button";
import { Input } from "@/ui/field";
import { formatCount } from "@/ui/format";
import { limits } from "@/ui/limits";
import { EmptyState, ErrorState, ListSkeleton } from "@/ui/states";
import { Table } from "@/ui/table";
import { type Outputs, useTRPC } from "@/ui/trpc";
import { OpeningRow } from "./parts";
import { useView } from "./use-view";

export type Group = Outputs["groups"]["list"][number];

export function GroupTable(): ReactNode {
  const view = useView();
  const [typed, setTyped] = useState("");
  const name = typed.trim().toLowerCase().normalize("NFC");
  const { data, error, isPending, refetch } = useQuery(useTRPC().groups.list.queryOptions());
  if (isPending) return <ListSkeleton label="Loading groups" />;
  if (!data) return <ErrorState title="The groups did not load" error={error} onRetry={refetch} />;
  const groups = data.filter((group) => group.name.includes(name));

  function open(event: FormEvent): void {
    event.preventDefault();
    view.set({ group: name });
    setTyped("");
  }

  const head = (
    <>
      <th>Group</th>
      <th className="w-24">People</th>
      <th className="w-2/5 sm:w-1/2">Used by</th>
    </>
  );
  return (
    <div className="flex flex-col gap-3">
      <form onSubmit={open} className="flex items-center gap-2">
        <Input
          aria-label="Find or name a group"
          placeholder="Find a group, or name a new one"
          maxLength={limits.groupCharsMax}
          value={typed}
          className="sm:w-64"
          onChange={({ target }) => setTyped(target.value)}
        />
        <Button type="submit" className="h-8" disabled={name === "" || data.some((group) => group.name === name)}>
          <Plus />
          New group
        </Button>
      </form>
      {groups.length === 0 ? (
        <EmptyState
          icon={Users}
          title={name ? "No group matches" : "No groups yet"}
          description="Name one above and add people to it. Rules, agents and shared threads can then name the group."
        />
      ) : (
        <Table label="Groups" head={head}>
          {groups.map((group) => (
            <OpeningRow key={group.name} name={group.name} onOpen={() => view.set({ group: group.name })}>
              <td className="text-text-2 tabular-nums">
                {group.members.filter(({ active }) => active).length || "Nobody"}
              </td>
              <td className="truncate text-text-3">{usesOf(group) || "Nothing yet"}</td>
            </OpeningRow>
          ))}
        </Table>
      )}
    </div>
  );
}

export function usesOf({ rules, agents, sharedThreads }: Group): string {
  const counts = {
    rule: new Set(rules.map(({ name }) => name)).size,
    agent: agents.length,
    "shared thread": sharedThreads,
  };
  return Object.entries(counts)
    .flatMap(([kind, count]) => (count > 0 ? [formatCount(count, kind)] : []))
    .join(", ");
}
