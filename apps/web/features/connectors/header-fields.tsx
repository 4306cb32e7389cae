"use client";

import { Lock, Plus, X } from "lucide-react";
import type { ReactNode } from "react";
import { Button, IconButton } from "@/ui/button";
import { CodeInput, Remark, Section } from "@/ui/form-parts";
import { SecretInput } from "@/ui/secret-input";
import { type HeaderValues, repeatedHeader, replaceRow } from "./connector-values";
import { newRowId } from "./parameters";
import type { Review } from "./use-review";

const kinds = {
  header: {
    title: "Headers",
    noun: "Header",
    example: "X-Api-Key",
    hint: "Sent with every request. Values are encrypted, masked in answers and never shown again.",
  },
  variable: {
    title: "Variables",
    noun: "Variable",
    example: "WIKI_TOKEN",
    hint: "With PATH, all that the program gets. Values are encrypted and never shown again.",
  },
};
type Kind = keyof typeof kinds;

interface HeaderFieldsProps {
  kind?: Kind;
  /** What the first row that is added is called. */
  firstName?: string;
  headers: HeaderValues[];
  onChange(headers: HeaderValues[]): void;
  review?: Review;
}

/** Names with secret values: a connector's headers, or a program's variables. */
export function HeaderFields({
  kind = "header",
  firstName = "Authorization",
  headers,
  onChange,
  review,
}: HeaderFieldsProps): ReactNode {
  const add = (): void =>
    onChange([...headers, { id: newRowId(), name: headers.length === 0 ? firstName : "", value: "" }]);
  const repeated = repeatedHeader(headers);
  return (
    <Section title={kinds[kind].title} hint={kinds[kind].hint}>
      {headers.map((header) => (
        <HeaderRow
          key={header.id}
          kind={kind}
          header={header}
          onChange={(change) => onChange(replaceRow(headers, header.id, change))}
          problem={
            header === repeated
              ? `This ${kind} is listed twice. Keep one.`
              : review?.problemAt("headers", header.name.trim())
          }
          warning={header.value ? review?.warningAt("headers", header.name.trim()) : undefined}
        />
      ))}
      <Button className="self-start" onClick={add}>
        <Plus />
        Add {kind}
      </Button>
    </Section>
  );
}

interface HeaderRowProps {
  kind: Kind;
  header: HeaderValues;
  /** Null removes it. */
  onChange(change: Partial<HeaderValues> | null): void;
  problem: string | undefined;
  warning: string | undefined;
}

function HeaderRow({ kind, header: { name, value }, onChange, problem, warning }: HeaderRowProps): ReactNode {
  return (
    <div className="grid grid-cols-[minmax(0,5fr)_minmax(0,6fr)_auto] items-center gap-x-2 gap-y-1.5 sm:grid-cols-[13rem_minmax(0,1fr)_auto]">
      <CodeInput
        aria-label={`${kinds[kind].noun} name`}
        placeholder={kinds[kind].example}
        disabled={value === null}
        value={name}
        onChange={(event) => onChange({ name: event.target.value })}
      />
      {value === null ? (
        <div className="flex h-8 items-center gap-1.5 rounded-md border bg-subtle pr-0.75 pl-2.5 text-text-2">
          <Lock aria-hidden className="size-3.5 shrink-0" />
          Set
          <Button size="sm" aria-label={`Replace ${name}`} className="ml-auto" onClick={() => onChange({ value: "" })}>
            Replace
          </Button>
        </div>
      ) : (
        <SecretInput
          aria-label={`Value of ${name || `the ${kind}`}`}
          aria-invalid={problem ? true : undefined}
          // Browsers fill a password field with the sign-in password unless it is called new.
          autoComplete="new-password"
          placeholder={name === "Authorization" ? "Bearer …" : "Value"}
          value={value}
          onChange={(event) => onChange({ value: event.target.value })}
        />
      )}
      <IconButton label={`Remove ${name || kind}`} onClick={() => onChange(null)}>
        <X />
      </IconButton>
      <Remark problem={problem} warning={warning} />
    </div>
  );
}
