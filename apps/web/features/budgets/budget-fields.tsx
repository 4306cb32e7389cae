import { useQuery } from "@tanstack/react-query";
import { type ReactNode, useId } from "react";
import { Field, Input, Select } from "@/ui/field";
import { useTRPC } from "@/ui/trpc";
import { type Audience, audiences, type BudgetValues, hasGroup, type Problems } from "./budget-values";
import { formatAmount, readBudgetAmount, scaleOf, type Unit, type Window, windowNames } from "./words";

interface FieldsProps {
  values: BudgetValues;
  problems: Problems;
  onChange(change: Partial<BudgetValues>): void;
}

function Options({ labels }: { labels: Record<string, string> }): ReactNode {
  return Object.entries(labels).map(([value, label]) => (
    <option key={value} value={value}>
      {label}
    </option>
  ));
}

export function AudienceFields({ values, problems, onChange }: FieldsProps): ReactNode {
  const { data: directory } = useQuery(useTRPC().people.directory.queryOptions());
  const listId = useId();
  const key = values.audience === "user" ? "user" : "group";
  const known =
    key === "user" ? directory?.people.map(({ email }) => email) : directory?.groups.map(({ name }) => name);
  const typed = values[key].trim().toLowerCase();
  const isEmptyGroup = key === "group" && known?.every((name) => !name.startsWith(typed));
  return (
    <div className="grid gap-3 sm:auto-cols-fr sm:grid-flow-col">
      <Field label="Applies to">
        <Select value={values.audience} onChange={(event) => onChange({ audience: event.target.value as Audience })}>
          <Options labels={audiences} />
        </Select>
      </Field>
      {(key === "user" || hasGroup(values.audience)) && (
        <Field
          label={key === "user" ? "Email" : "Group"}
          error={problems[key]}
          hint={typed && isEmptyGroup && "Nobody is in this group yet."}
        >
          <Input
            list={listId}
            autoComplete="off"
            autoCapitalize="off"
            spellCheck={false}
            value={values[key]}
            onChange={(event) => onChange({ [key]: event.target.value })}
          />
          <datalist id={listId}>
            {known?.map((name) => (
              <option key={name} value={name} />
            ))}
          </datalist>
        </Field>
      )}
    </div>
  );
}

export function AmountFields({ values, problems, onChange }: FieldsProps): ReactNode {
  const { amount, unit, window } = values;
  return (
    <div className="grid grid-cols-2 gap-3 sm:grid-cols-[1fr_7rem_9rem]">
      <Field label="Amount" error={problems.amount} hint={readBack(amount, unit)} className="max-sm:col-span-2">
        <Input
          autoComplete="off"
          className="tabular-nums"
          value={amount}
          onChange={(event) => onChange({ amount: event.target.value })}
        />
      </Field>
      <Field label="In">
        <Select value={unit} onChange={(event) => onChange({ unit: event.target.value as Unit })}>
          <Options labels={{ usd: "US dollars", tokens: "tokens" }} />
        </Select>
      </Field>
      <Field label="Per">
        <Select value={window} onChange={(event) => onChange({ window: event.target.value as Window })}>
          <Options labels={windowNames} />
        </Select>
      </Field>
    </div>
  );
}

/** Shows how the typed amount is understood. */
function readBack(typed: string, unit: Unit): string {
  const read = readBudgetAmount(typed, unit);
  if ("problem" in read) return unit === "usd" ? "Such as 5 or 1,200.50" : "Such as 500,000 or 5M";
  return read.amount === 0 ? "Zero allows no spending at all." : formatAmount(read.amount * scaleOf(unit), unit);
}

export function CheaperModelField({ values: { cheaperModel }, onChange }: FieldsProps): ReactNode {
  const { data: models = [] } = useQuery(useTRPC().budgets.cheaperModels.queryOptions());
  return (
    <Field
      label="Cheaper model"
      optional
      hint="Once the budget is nearly spent, runs on a dearer model of the same provider move to this one."
    >
      <Select value={cheaperModel} onChange={(event) => onChange({ cheaperModel: event.target.value })}>
        <option value="">None</option>
        {[...new Set([...models, cheaperModel])].filter(Boolean).map((model) => (
          <option key={model}>{model}</option>
        ))}
      </Select>
    </Field>
  );
}
