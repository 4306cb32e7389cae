import { Download, X } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Button } from "@/ui/button";
import { download } from "@/ui/download";
import { Input, Select } from "@/ui/field";
import { Menu, MenuContent, MenuItem, MenuLabel, MenuTrigger } from "@/ui/menu";
import { pushSearchParams, setSearchParams } from "@/ui/search-params";
import { clearFilters, type Report, rangeNames, splitNames, splits, type View } from "./view";

export function RangePicker({ view: { filter }, report }: { view: View; report?: Report }): ReactNode {
  function choose(range: string): void {
    const today = new Date().toISOString().slice(0, 10);
    if (range === "custom") setSearchParams({ range: null, from: report?.from ?? today, to: report?.to ?? today });
    else setSearchParams({ range, from: null, to: null });
  }
  return (
    <>
      {!filter.range && (
        <div className="flex items-center gap-2 text-text-3 max-sm:order-last max-sm:w-full">
          <DayInput label="First day" name="from" day={filter.from} />
          to
          <DayInput label="Last day" name="to" day={filter.to ?? report?.to} />
        </div>
      )}
      <Select
        aria-label="Range"
        className="w-34 max-sm:grow"
        value={filter.range ?? "custom"}
        onChange={({ target }) => choose(target.value)}
      >
        {Object.entries(rangeNames).map(([range, name]) => (
          <option key={range} value={range}>
            {name}
          </option>
        ))}
        <option value="custom">Choose days</option>
      </Select>
    </>
  );
}

/** A year that is being typed passes through 0002 and 0020, which stay in the field. */
function DayInput({ label, name, day = "" }: { label: string; name: string; day?: string }): ReactNode {
  const [typed, setTyped] = useState<string | null>(null);
  return (
    <Input
      type="date"
      aria-label={label}
      max="9999-12-31"
      className="sm:w-36"
      value={typed ?? day}
      onBlur={() => setTyped(null)}
      onChange={({ target }) => {
        setTyped(target.value);
        if (/^[1-9]/.test(target.value)) setSearchParams({ [name]: target.value });
      }}
    />
  );
}

export function ExportMenu({ view: { filter, by, unit }, disabled }: { view: View; disabled: boolean }): ReactNode {
  const save = (path: string, query: Record<string, string>): void =>
    download(`/api/v1/usage/${path}?${new URLSearchParams(query)}`);
  return (
    <Menu>
      <MenuTrigger>
        <Button className="h-8" disabled={disabled}>
          <Download />
          Export
        </Button>
      </MenuTrigger>
      <MenuContent>
        <MenuLabel>As CSV, with this range and these filters</MenuLabel>
        <MenuItem onSelect={() => save("export", { ...filter, by, unit })}>The table by {by}</MenuItem>
        <MenuItem onSelect={() => save("charges/export", filter)}>Every request</MenuItem>
      </MenuContent>
    </Menu>
  );
}

export function Filters({ view: { filter } }: { view: View }): ReactNode {
  const set = splits.filter((split) => filter[split]);
  if (set.length === 0) return null;
  return (
    <fieldset aria-label="Filters" className="flex min-w-0 flex-wrap gap-2">
      {set.map((split) => (
        <Button
          key={split}
          aria-label={`Remove the filter ${splitNames[split]}: ${filter[split]}`}
          className="max-w-full bg-subtle"
          onClick={() => pushSearchParams({ [split]: null })}
        >
          <span className="font-normal text-text-3">{splitNames[split]}</span>
          <span className="truncate">{filter[split]}</span>
          <X />
        </Button>
      ))}
      {set.length > 1 && (
        <Button variant="ghost" onClick={clearFilters}>
          Clear
        </Button>
      )}
    </fieldset>
  );
}
