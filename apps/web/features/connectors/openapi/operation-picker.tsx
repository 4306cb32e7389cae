"use client";

import { Ban } from "lucide-react";
import { type ReactNode, useMemo, useState } from "react";
import { Button } from "@/ui/button";
import { Input } from "@/ui/field";
import { formatCount } from "@/ui/format";
import { Notice } from "@/ui/notice";
import { newRowId } from "../parameters";
import type { ConnectorForm } from "../use-connector-form";
import { suggestionsFor, withImported } from "./merge";
import { OperationList } from "./operation-list";
import { PickerFooter } from "./picker-footer";
import { isUsable, type Reading, rowsOf, type Usable, withTokens } from "./rows";
import { SuggestionFields } from "./suggestion-fields";

interface OperationPickerProps {
  reading: Reading;
  form: ConnectorForm;
  onBack(): void;
  onDone(): void;
}

export function OperationPicker({
  reading,
  form: { values, change },
  onBack,
  onDone,
}: OperationPickerProps): ReactNode {
  const [search, setSearch] = useState("");
  const [isOnlyUnusable, setOnlyUnusable] = useState(false);
  const [ticked, setTicked] = useState<ReadonlySet<string>>(new Set());
  const offered = suggestionsFor(values, reading);
  const [accepted, setAccepted] = useState(offered);
  const operations = useMemo(() => withTokens(reading), [reading]);
  const unusable = useMemo(() => operations.filter(({ ok }) => !ok), [operations]);
  const listed = isOnlyUnusable ? unusable : operations;
  const rows = useMemo(() => rowsOf(listed, search), [listed, search]);

  const present = new Set(values.tools.map(({ name }) => name.trim()));
  const shown = rows.flatMap((row) => (row.kind === "group" ? row.operations.filter(isUsable) : []));
  const chosen = operations.filter(isUsable).filter(({ name }) => ticked.has(name));
  const total = values.tools.length + chosen.filter(({ name }) => !present.has(name)).length;

  function tick(changed: Usable[], isTicked: boolean): void {
    const names = new Set(changed.map(({ name }) => name));
    setTicked(new Set(isTicked ? [...ticked, ...names] : [...ticked].filter((name) => !names.has(name))));
  }

  function finish(): void {
    change({
      baseUrl: accepted.baseUrl ?? values.baseUrl,
      headers: [...values.headers, ...accepted.headers.map(({ name }) => ({ id: newRowId(), name, value: "" }))],
      tools: withImported(values.tools, chosen),
    });
    onDone();
  }

  return (
    <div className="flex flex-col gap-3">
      <div className="flex min-h-6 flex-wrap items-center gap-x-2.5 gap-y-1">
        <h3 className="font-medium wrap-anywhere">{reading.title || "Untitled API"}</h3>
        <span className="mr-auto text-text-3">{formatCount(operations.length, "operation")}</span>
        {unusable.length > 0 && (
          <Button
            size="sm"
            aria-pressed={isOnlyUnusable}
            className="aria-pressed:bg-selected"
            onClick={() => setOnlyUnusable(!isOnlyUnusable)}
          >
            <Ban />
            {unusable.length} cannot be used
          </Button>
        )}
      </div>
      {reading.notes.map((note) => (
        <Notice key={note} tone="waiting">
          {note}
        </Notice>
      ))}
      <div className="flex gap-2">
        <Input
          autoFocus
          type="search"
          aria-label="Search operations"
          placeholder="Search"
          value={search}
          onChange={({ target }) => setSearch(target.value)}
        />
        <Button className="h-8" aria-label="Tick all that are listed" onClick={() => tick(shown, true)}>
          All
        </Button>
        <Button className="h-8" aria-label="Untick all that are listed" onClick={() => tick(shown, false)}>
          None
        </Button>
      </div>
      {/* A new search starts at the top. */}
      <OperationList key={search} rows={rows} ticked={ticked} present={present} onTick={tick} />
      <SuggestionFields servers={reading.servers} offered={offered} accepted={accepted} onChange={setAccepted} />
      <PickerFooter chosen={chosen} total={total} toolsMax={reading.toolsMax} onBack={onBack} onImport={finish} />
    </div>
  );
}
