import { useQuery } from "@tanstack/react-query";
import { Download } from "lucide-react";
import { type ComponentProps, type ReactNode, useState } from "react";
import { Button } from "@/ui/button";
import { download } from "@/ui/download";
import { Field, Input, Select } from "@/ui/field";
import { limits } from "@/ui/limits";
import { Menu, MenuContent, MenuItem, MenuLabel, MenuTrigger } from "@/ui/menu";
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
        <FilterInput name="actor" filter={filter} placeholder="Anyone" maxLength={limits.searchCharsMax} />
      </Field>
      <Field label="Action" className="grow basis-36 sm:max-w-56">
        <ActionSelect action={filter.action} />
      </Field>
      <Field label="Subject" className="grow basis-full sm:max-w-72 sm:basis-36">
        <FilterInput name="subject" filter={filter} placeholder="Anything" maxLength={limits.searchCharsMax} />
      </Field>
      <Field label="From" className="basis-36 max-sm:grow">
        <FilterInput name="from" filter={filter} type="date" max="9999-12-30" />
      </Field>
      <Field label="To" className="basis-36 max-sm:grow">
        <FilterInput name="to" filter={filter} type="date" max="9999-12-30" />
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

/** While it has the focus it keeps its own text, because the address follows a moment too late for the caret. */
function FilterInput({
  name,
  filter,
  ...input
}: ComponentProps<"input"> & { name: keyof Filter; filter: Filter }): ReactNode {
  const [typed, setTyped] = useState<string | null>(null);
  return (
    <Input
      {...input}
      autoComplete="off"
      value={typed ?? filter[name]}
      onBlur={() => setTyped(null)}
      onChange={({ target }) => {
        setTyped(target.value);
        setSearchParams({ [name]: target.value || null });
      }}
    />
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
