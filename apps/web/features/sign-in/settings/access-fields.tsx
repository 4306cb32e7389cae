import { ArrowRight, Plus, X } from "lucide-react";
import type { ReactNode } from "react";
import { Button, IconButton } from "@/ui/button";
import { Field, Input } from "@/ui/field";
import { Checkbox, CodeInput, Section } from "@/ui/form-parts";
import { NamesInput } from "@/ui/names-input";
import type { FieldsProps, Values } from "./values";

export function AdmissionFields({ values, change }: FieldsProps): ReactNode {
  return (
    <Section title="Who may sign in" hint="A first sign-in is matched to an account by a verified email address.">
      <Field label="Allowed domains" optional className="py-1">
        <NamesInput placeholder="Any domain" value={values.domains} onChange={(domains) => change({ domains })} />
      </Field>
      <Checkbox
        label="Create an account at a first sign-in"
        hint="Otherwise only people who were invited or added can sign in."
        checked={values.createAccounts}
        onChange={(createAccounts) => change({ createAccounts })}
      />
      <Checkbox
        label="Trust addresses when the provider does not say whether they are verified"
        hint="Safe only if people cannot choose their own address there."
        checked={values.trustEmails}
        onChange={(trustEmails) => change({ trustEmails })}
      />
    </Section>
  );
}

const roles = [
  { role: "admin", label: "Admin values", placeholder: "Set by hand" },
  { role: "reviewer", label: "Reviewer values", placeholder: "Set by hand" },
  { role: "member", label: "Member values", placeholder: "Anyone else" },
] as const;

export function RoleFields({ values, change }: FieldsProps): ReactNode {
  return (
    <Section title="Roles" hint="Set at each sign-in. The highest role wins, and the last admin is never demoted.">
      <Field label="Roles claim" optional hint="Use dots for a nested one: realm_access.roles." className="pt-1">
        <CodeInput
          placeholder="None: roles are set by hand"
          value={values.rolesClaim}
          onChange={(event) => change({ rolesClaim: event.target.value })}
        />
      </Field>
      {values.rolesClaim && (
        <div className="grid gap-4 pt-1 sm:grid-cols-3">
          {roles.map(({ role, label, placeholder }) => (
            <Field key={role} label={label} hint={role === "member" && "If set, people with no role are refused."}>
              <NamesInput
                placeholder={placeholder}
                value={values[role]}
                onChange={(names) => change({ [role]: names })}
              />
            </Field>
          ))}
        </div>
      )}
    </Section>
  );
}

export function GroupFields({ values, change }: FieldsProps): ReactNode {
  const { groupsClaim, groupMap } = values;
  const effect =
    groupMap.length === 0
      ? "Each value becomes a group of the same name, in place of all the person's groups."
      : "The provider decides the groups below. A person's other groups stay as they are.";
  const id = Math.max(-1, ...groupMap.map((row) => row.id)) + 1;
  return (
    <Section title="Groups" hint="Set at each sign-in. Rules, agents and approvals go by groups.">
      <Field label="Groups claim" optional hint={groupsClaim && effect} className="pt-1">
        <CodeInput
          placeholder="None: groups are set by hand"
          value={groupsClaim}
          onChange={(event) => change({ groupsClaim: event.target.value })}
        />
      </Field>
      {groupsClaim && (
        <>
          {groupMap.map((row) => (
            <GroupRow
              key={row.id}
              row={row}
              onChange={(rows) => change({ groupMap: groupMap.flatMap((other) => (other === row ? rows : other)) })}
            />
          ))}
          <Button
            className="self-start"
            onClick={() => change({ groupMap: [...groupMap, { id, value: "", group: "" }] })}
          >
            <Plus />
            Map a value to a group
          </Button>
        </>
      )}
    </Section>
  );
}

type Row = Values["groupMap"][number];

/** `onChange` is given what takes the row's place. */
function GroupRow({ row, onChange }: { row: Row; onChange(rows: Row[]): void }): ReactNode {
  return (
    <div className="flex items-center gap-2">
      <CodeInput
        aria-label="Value in the claim"
        placeholder="Value in the claim"
        value={row.value}
        onChange={(event) => onChange([{ ...row, value: event.target.value }])}
      />
      <ArrowRight aria-hidden className="size-3.5 shrink-0 text-text-3" />
      <Input
        aria-label="Group"
        placeholder="Group"
        autoCapitalize="off"
        value={row.group}
        onChange={(event) => onChange([{ ...row, group: event.target.value }])}
      />
      <IconButton label={`Remove ${row.value || "this value"}`} onClick={() => onChange([])}>
        <X />
      </IconButton>
    </div>
  );
}
