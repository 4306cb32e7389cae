"use client";

import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { formatCount } from "./format";
import { NamesInput, type PickerProps } from "./names-input";
import { useTRPC } from "./trpc";

/** Suggests the groups that have members. Any other name makes a new group. */
export function GroupsInput({ placeholder = "Add a group", ...props }: PickerProps): ReactNode {
  const { data } = useQuery(useTRPC().people.directory.queryOptions());
  const suggestions = data?.groups.map(({ name, members }) => ({
    name,
    note: formatCount(members, "person", "people"),
  }));
  return (
    <NamesInput
      placeholder={placeholder}
      suggestions={suggestions}
      unknownNote="Nobody is in this group yet"
      {...props}
    />
  );
}
