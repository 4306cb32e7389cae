import { FindingKind } from "@roundtrip/harness/inspect";
import { RunStatus } from "@roundtrip/harness/journal";
import { useQuery } from "@tanstack/react-query";
import { Download, ListFilter, Search } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Button } from "@/ui/button";
import { cn } from "@/ui/cn";
import { CountBadge } from "@/ui/count-badge";
import { download } from "@/ui/download";
import { Field, Select } from "@/ui/field";
import { limits } from "@/ui/limits";
import { ParamInput } from "@/ui/param-input";
import { setSearchParams } from "@/ui/search-params";
import { Segmented } from "@/ui/segmented";
import { Tooltip } from "@/ui/tooltip";
import { useTRPC } from "@/ui/trpc";
import { clearFilter, type Filter, queryStringOf } from "./filter";
import { ImportButton } from "./import-dialog";

const labels: Record<string, string> = {
  "finding any": "At least one",
  "finding none": "None",
  "rating unreviewed": "down, not reviewed",
};

export function FilterBar({ filter }: { filter: Filter }): ReactNode {
  const { data: choices } = useQuery(
    useTRPC().runs.choices.queryOptions(undefined, { refetchInterval: limits.runChoicesPollMs, staleTime: 0 }),
  );
  const [isOpen, setIsOpen] = useState(false);
  const queryString = queryStringOf(filter);
  const choose = (label: string, name: keyof Filter, options: readonly string[] = []): ReactNode => (
    <Field label={label}>
      <Select value={filter[name]} onChange={({ target }) => setSearchParams({ [name]: target.value || null })}>
        <option value="">Any</option>
        {[...new Set([...options, filter[name]])].filter(Boolean).map((option) => (
          <option key={option} value={option}>
            {labels[`${name} ${option}`] ?? option}
          </option>
        ))}
      </Select>
    </Field>
  );
  const queue = (
    <span className="flex items-center gap-1.5 whitespace-nowrap">
      Review queue <CountBadge count={choices?.unreviewed ?? 0} meaning="waiting" />
    </span>
  );
  return (
    <search className="flex shrink-0 flex-col gap-2.5 border-b px-4 py-3">
      <div className="flex flex-wrap items-center gap-2">
        <Segmented
          label="Which runs"
          value={filter.rating === "unreviewed" ? "queue" : "all"}
          options={[
            { value: "all", label: <span className="whitespace-nowrap">All runs</span> },
            { value: "queue", label: queue },
          ]}
          onChange={(which) => setSearchParams({ rating: which === "queue" ? "unreviewed" : null })}
        />
        <div className="relative grow basis-52 sm:max-w-md max-md:order-1">
          <Search
            aria-hidden
            className="pointer-events-none absolute inset-y-0 left-2.5 my-auto size-3.5 text-text-3"
          />
          <ParamInput
            name="search"
            value={filter.search}
            type="search"
            aria-label="Search runs"
            placeholder="Search messages, replies, calls and results"
            maxLength={limits.searchCharsMax}
            className="truncate pl-8"
          />
        </div>
        <Button className="order-1 h-8 md:hidden" aria-expanded={isOpen} onClick={() => setIsOpen(!isOpen)}>
          <ListFilter />
          Filters
        </Button>
        {queryString && (
          <Button variant="ghost" className="h-8 max-md:order-1" onClick={clearFilter}>
            Clear
          </Button>
        )}
        <div className="ml-auto flex gap-2">
          <ImportButton />
          <Tooltip content="Every run that matches, as JSON Lines with one complete request a line">
            <Button className="h-8" onClick={() => download(`/api/v1/runs/export?${queryString}`)}>
              <Download />
              <span className="max-sm:sr-only">Export</span>
            </Button>
          </Tooltip>
        </div>
      </div>
      <div
        className={cn(
          "grid grid-cols-2 gap-2 md:grid-cols-5 xl:grid-cols-[repeat(8,minmax(0,1fr))_9rem_9rem] [&>div]:gap-0.5 [&_label]:font-normal [&_label]:text-meta [&_label]:text-text-3",
          !isOpen && "max-md:hidden",
        )}
      >
        {choose("Person", "person", choices?.person)}
        {choose("Agent", "agent", choices?.agent)}
        {choose("Model", "model", choices?.model)}
        {choose("Status", "status", RunStatus.options)}
        {choose("Tool", "tool", choices?.tool)}
        {choose("Finding", "finding", ["any", "none", ...FindingKind.options])}
        {choose("Thumb", "rating", ["up", "down", "unreviewed"])}
        <Field label="Cost, at least">
          <ParamInput name="minUsd" value={filter.minUsd} type="number" min="0" step="any" placeholder="$" />
        </Field>
        <Field label="From">
          <ParamInput name="from" value={filter.from} type="date" max="9999-12-30" />
        </Field>
        <Field label="To">
          <ParamInput name="to" value={filter.to} type="date" max="9999-12-30" />
        </Field>
      </div>
    </search>
  );
}
