"use client";

import { keepPreviousData, useInfiniteQuery } from "@tanstack/react-query";
import { SearchX } from "lucide-react";
import { type ReactNode, useState } from "react";
import { usePerson } from "@/features/shell/person";
import { Badge } from "@/ui/badge";
import { Button } from "@/ui/button";
import { Input, Select } from "@/ui/field";
import { formatCount } from "@/ui/format";
import { limits } from "@/ui/limits";
import { LoadMore } from "@/ui/load-more";
import { EmptyState, ErrorState, ListSkeleton } from "@/ui/states";
import { Table } from "@/ui/table";
import { useTRPC } from "@/ui/trpc";
import { useSettled } from "@/ui/use-settled";
import { Ago, type Listed, OpeningRow, Status } from "./parts";
import { asRole, RoleOptions, roles } from "./roles";
import { useView } from "./use-view";

export function PeopleTable(): ReactNode {
  const view = useView();
  const [search, setSearch] = useState(view.get("search"));
  const role = asRole(view.get("role"));
  const status = (["active", "invited", "deactivated"] as const).find((name) => name === view.get("status"));
  const query = useInfiniteQuery(
    useTRPC().people.list.infiniteQueryOptions(
      { search: useSettled(search, limits.searchDelayMs), role, status },
      { getNextPageParam: ({ nextCursor }) => nextCursor, placeholderData: keepPreviousData },
    ),
  );
  const people = query.data?.pages.flatMap(({ items }) => items);
  const total = query.data?.pages[0]?.total;

  function filter(changes: { search: string; role?: string; status?: string }): void {
    setSearch(changes.search);
    view.set(changes);
  }

  return (
    <div className="flex flex-col gap-3">
      <search className="flex flex-wrap items-center gap-2">
        <Input
          type="search"
          aria-label="Search people"
          placeholder="Search by email or group"
          maxLength={limits.searchCharsMax}
          value={search}
          className="sm:w-64"
          onChange={({ target }) => filter({ search: target.value })}
        />
        <Select
          aria-label="Filter by role"
          value={role ?? ""}
          onChange={({ target }) => view.set({ role: target.value })}
        >
          <option value="">Any role</option>
          <RoleOptions />
        </Select>
        <Select
          aria-label="Filter by status"
          value={status ?? ""}
          onChange={({ target }) => view.set({ status: target.value })}
        >
          <option value="">Any status</option>
          <option value="active">Active</option>
          <option value="invited">Invited</option>
          <option value="deactivated">Deactivated</option>
        </Select>
        <p role="status" className="ml-auto text-text-3 tabular-nums">
          {total !== undefined && formatCount(total, "person", "people")}
        </p>
      </search>
      {query.isPending && <ListSkeleton label="Loading people" />}
      {people && people.length > 0 && <Rows people={people} />}
      {people?.length === 0 && (
        <EmptyState
          icon={SearchX}
          title="Nobody matches"
          action={<Button onClick={() => filter({ search: "", role: "", status: "" })}>Show everyone</Button>}
        />
      )}
      {query.error && !query.isFetchNextPageError && (
        <ErrorState title="The people did not load" error={query.error} onRetry={query.refetch} />
      )}
      <LoadMore pages={query} />
    </div>
  );
}

function Rows({ people }: { people: Listed[] }): ReactNode {
  const view = useView();
  const me = usePerson();
  const head = (
    <>
      <th>Email</th>
      <th className="w-28 max-sm:hidden">Role</th>
      <th className="max-md:hidden">Groups</th>
      <th className="w-30">Status</th>
      <th className="w-36 max-lg:hidden">Last sign-in</th>
    </>
  );
  return (
    <Table label="People" head={head}>
      {people.map((person) => (
        <OpeningRow
          key={person.id}
          name={person.email}
          aside={person.id === me.id && <span className="text-meta text-text-3">You</span>}
          onOpen={() => view.set({ person: person.email })}
        >
          <td className="text-text-2 max-sm:hidden">{roles[person.role].label}</td>
          <td className="max-md:hidden">
            <div className="flex flex-wrap gap-1 overflow-hidden">
              {person.groups.map((group) => (
                <Badge key={group}>{group}</Badge>
              ))}
            </div>
          </td>
          <td>
            <Status person={person} />
          </td>
          <td className="text-text-3 max-lg:hidden">
            {person.lastSignInAt ? <Ago moment={person.lastSignInAt} /> : "Never"}
          </td>
        </OpeningRow>
      ))}
    </Table>
  );
}
