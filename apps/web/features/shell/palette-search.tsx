"use client";

import { Command } from "cmdk";
import { Search } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Kbd } from "@/ui/kbd";
import { limits } from "@/ui/limits";
import { Spinner } from "@/ui/spinner";
import { ErrorState } from "@/ui/states";
import { type Destination, useDestinations } from "./use-destinations";

export function PaletteSearch({ onJump }: { onJump(href: string): void }): ReactNode {
  const [search, setSearch] = useState("");
  const [picked, setPicked] = useState("");
  const { groups, loading, error, retry } = useDestinations(search.trim());
  // Threads arrive after the typing, so the highlight follows the first row until the person moves it.
  const hrefs = groups.flatMap((group) => group.destinations.map(({ href }) => href));
  const highlighted = hrefs.includes(picked) ? picked : (hrefs[0] ?? "");

  return (
    <Command
      label="Search or jump to"
      loop
      vimBindings={false}
      shouldFilter={false}
      value={highlighted}
      onValueChange={setPicked}
      className="flex min-h-0 flex-col"
    >
      <div className="flex shrink-0 items-center gap-2.5 border-b px-4 text-text-3">
        {loading ? <Spinner className="size-4" /> : <Search aria-hidden className="size-4" />}
        <Command.Input
          value={search}
          onValueChange={setSearch}
          maxLength={limits.searchCharsMax}
          placeholder="Search threads, agents and screens"
          className="h-12 min-w-0 flex-1 pointer-coarse:text-base text-reading text-text outline-none placeholder:text-text-3"
        />
        <Kbd>Esc</Kbd>
      </div>
      <Command.List className="max-h-104 scroll-py-2 overflow-y-auto p-1.5">
        {groups.map(({ heading, destinations }) => (
          <Command.Group key={heading} heading={<p className="px-2.5 pt-2 pb-1 text-meta text-text-3">{heading}</p>}>
            {destinations.map((destination) => (
              <Row key={destination.href} destination={destination} onJump={onJump} />
            ))}
          </Command.Group>
        ))}
      </Command.List>
      {error !== null && (
        // The list would take Enter for itself and jump instead.
        <div role="none" className="border-t" onKeyDown={(event) => event.key === "Enter" && event.stopPropagation()}>
          <ErrorState title="The search failed" error={error} onRetry={retry} />
        </div>
      )}
    </Command>
  );
}

function Row({ destination, onJump }: { destination: Destination; onJump(href: string): void }): ReactNode {
  const { href, label, detail, icon: Icon } = destination;
  return (
    <Command.Item
      value={href}
      onSelect={() => onJump(href)}
      className="flex h-9 cursor-pointer items-center gap-2.5 rounded-md px-2.5 aria-selected:bg-selected"
    >
      <Icon aria-hidden className="size-3.5 shrink-0 text-text-3" />
      <span className="flex-1 truncate">{label}</span>
      {detail && <span className="max-w-2/5 truncate text-meta text-text-3">{detail}</span>}
    </Command.Item>
  );
}
