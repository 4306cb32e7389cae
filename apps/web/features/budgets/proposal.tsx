import { useMutation } from "@tanstack/react-query";
import { type FormEvent, type ReactNode, useState } from "react";
import { Button } from "@/ui/button";
import { messageOf } from "@/ui/errors";
import { Field, Input } from "@/ui/field";
import { Notice } from "@/ui/notice";
import { useTRPC } from "@/ui/trpc";
import { audiences, type BudgetValues, blankValues, toEntry } from "./budget-values";
import type { BudgetList } from "./queries";
import { browserTimeZone, TimeZoneField } from "./time-zone-field";
import { useRefresh } from "./use-refresh";

const proposed = [
  { name: "personal", audience: "each", window: "day", amounts: { usd: "$10", tokens: "5M" } },
  { name: "overall", audience: "everyone", window: "month", amounts: { usd: "$500", tokens: "250M" } },
] as const;

interface ProposalProps {
  list: BudgetList;
  /** Another way on, beside the button. */
  children?: ReactNode;
}

/** A personal and an overall cap, for an installation that has none. */
export function Proposal({ list, children }: ProposalProps): ReactNode {
  // A cap in dollars would pause every run on a model that has no price.
  const [unit] = useState<BudgetValues["unit"]>(list.unpricedModels.length > 0 ? "tokens" : "usd");
  const [caps, setCaps] = useState((): BudgetValues[] =>
    proposed.map(({ amounts, ...cap }) => ({ ...blankValues, ...cap, unit, amount: amounts[unit] })),
  );
  const [timeZone, setTimeZone] = useState(() => (list.timeZone === "UTC" ? browserTimeZone() : list.timeZone));
  const [wasSubmitted, setSubmitted] = useState(false);
  const refresh = useRefresh();
  const start = useMutation(useTRPC().budgets.start.mutationOptions({ onSuccess: refresh }));

  function submit(event: FormEvent): void {
    event.preventDefault();
    setSubmitted(true);
    const budgets = caps.flatMap((cap) => toEntry(cap).entry ?? []);
    if (budgets.length === caps.length) start.mutate({ timeZone, budgets });
  }

  function type(name: string, amount: string): void {
    setCaps(caps.map((cap) => (cap.name === name ? { ...cap, amount } : cap)));
  }

  return (
    <form noValidate aria-label="Proposed caps" onSubmit={submit} className="flex flex-col gap-4">
      {unit === "tokens" && (
        <Notice>These caps are in tokens, as there is no price for {list.unpricedModels.join(", ")}.</Notice>
      )}
      {caps.map((cap) => (
        <Field
          key={cap.name}
          label={`${audiences[cap.audience]}, per ${cap.window}`}
          error={wasSubmitted ? toEntry(cap).problems.amount : undefined}
        >
          <Input
            autoComplete="off"
            className="tabular-nums"
            value={cap.amount}
            onChange={(event) => type(cap.name, event.target.value)}
          />
        </Field>
      ))}
      <TimeZoneField value={timeZone} onChange={setTimeZone} />
      {start.error && <Notice tone="wrong">{messageOf(start.error)}</Notice>}
      <div className="mt-1 flex flex-col gap-2">
        <Button type="submit" variant="primary" size="lg" loading={start.isPending || start.isSuccess}>
          Set these caps
        </Button>
        {children}
      </div>
    </form>
  );
}
