import { useQuery } from "@tanstack/react-query";
import { Download } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "@/ui/button";
import { download } from "@/ui/download";
import { Field, Select } from "@/ui/field";
import { limits } from "@/ui/limits";
import { Menu, MenuContent, MenuItem, MenuLabel, MenuTrigger } from "@/ui/menu";
import { ParamInput } from "@/ui/param-input";
import { setSearchParams } from "@/ui/search-params";
import { useTRPC } from "@/ui/trpc";
import { exportUrl, type Filter, filterNames } from "./filter";

export function clearFilter(): void {
  setSearchParams(Object.fromEntries(filterNames.map((name) => [name, null])));
}

export function FilterBar({ filter, isFiltered }: { filter: Filter; isFiltered: boolean }): ReactNode {
  return (
    <search className="flex shrink-0 flex-wrap items-end gap-x-3 gap-y-2 border-b px-4 py-3">
      <Field label="Who" className="grow basis-36 sm:max-w-56">
        <ParamInput name="actor" value={filter.actor} placeholder="Anyone" maxLength={limits.searchCharsMax} />
      </Field>
      <Field label="Action" className="grow basis-36 sm:max-w-56">
        <ActionSelect action={filter.action} />
      </Field>
      <Field label="Subject" className="grow basis-full sm:max-w-72 sm:basis-36">
        <ParamInput name="subject" value={filter.subject} placeholder="Anything" maxLength={limits.searchCharsMax} />
      </Field>
      <Field label="From" className="basis-36 max-sm:grow">
        <ParamInput name="from" value={filter.from} type="date" max="9999-12-30" />
      </Field>
      <Field label="To" className="basis-36 max-sm:grow">
        <ParamInput name="to" value={filter.to} type="date" max="9999-12-30" />
      </Field>
      {isFiltered && (
        <Button variant="ghost" className="h-8" onClick={clearFilter}>
          Clear
        </Button>
      )}
      <Menu>
        <MenuTrigger>
          <Button className="ml-auto h-8">
            <Download />
            Export
          </Button>
        </MenuTrigger>
        <MenuContent>
          <MenuLabel>{isFiltered ? "Every entry that matches" : "The whole log"}</MenuLabel>
          <MenuItem onSelect={() => download(exportUrl(filter, "csv"))}>CSV</MenuItem>
          <MenuItem onSelect={() => download(exportUrl(filter, "jsonl"))}>JSON Lines</MenuItem>
        </MenuContent>
      </Menu>
    </search>
  );
}

function ActionSelect({ action }: { action: string }): ReactNode {
  const { data: actions = [] } = useQuery(useTRPC().audit.actions.queryOptions());
  const kindOf = (action: string): string => action.replace(/\..*/, "");
  const kinds = [...new Set(actions.map(kindOf))];
  return (
    <Select value={action} onChange={({ target }) => setSearchParams({ action: target.value || null })}>
      <option value="">Any</option>
      {action && ![...actions, ...kinds].includes(action) && <option>{action}</option>}
      {kinds.map((kind) => (
        <optgroup key={kind} label={kind}>
          <option value={kind}>{kind}.*</option>
          {actions.map((action) => kindOf(action) === kind && <option key={action}>{action}</option>)}
        </optgroup>
      ))}
    </Select>
  );
}
