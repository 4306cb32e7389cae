"use client";

import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { NamesInput, type PickerProps } from "./names-input";
import { useTRPC } from "./trpc";

/** People, by email. */
export function PeopleInput({ placeholder = "Add a person by email", ...props }: PickerProps): ReactNode {
  const { data } = useQuery(useTRPC().people.directory.queryOptions());
  const suggestions = data?.people.map(({ email }) => ({ name: email }));
  return (
    <NamesInput
      placeholder={placeholder}
      suggestions={suggestions}
      unknownNote="No active person has this email"
      {...props}
    />
  );
}
