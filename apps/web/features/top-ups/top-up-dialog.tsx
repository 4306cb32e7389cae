import { useMutation, useQuery } from "@tanstack/react-query";
import { type ReactNode, type SubmitEvent, useState } from "react";
import { toast } from "sonner";
import { BudgetMeter } from "@/features/budgets/meter";
import { useRefresh } from "@/features/budgets/use-refresh";
import { formatAmount, readBudgetAmount, scaleOf, type Unit } from "@/features/budgets/words";
import { Dialog } from "@/ui/dialog";
import { Field, Input } from "@/ui/field";
import { FormFooter } from "@/ui/form-footer";
import { Remark } from "@/ui/form-parts";
import { formatCount, formatDateTime } from "@/ui/format";
import { ErrorState, ListSkeleton } from "@/ui/states";
import { type Inputs, type Outputs, useTRPC } from "@/ui/trpc";
import { InForce } from "./in-force";

type MeterRef = Inputs["topUps"]["list"];

interface TopUpDialogProps {
  standing: { name: string; account: string };
  /** The appeal that it answers. */
  appealId?: string;
  open: boolean;
  onOpenChange(open: boolean): void;
}

export function TopUpDialog({
  standing: { name, account },
  appealId,
  open,
  onOpenChange,
}: TopUpDialogProps): ReactNode {
  const meter = { budget: name, user: /^person:(.+)/.exec(account)?.[1] };
  return (
    <Dialog
      open={open}
      onOpenChange={onOpenChange}
      title={`Top up “${name}”`}
      description="A one-off addition. The budget itself stays as it is."
      className="max-w-md"
    >
      <Loaded meter={meter} appealId={appealId} onDone={() => onOpenChange(false)} />
    </Dialog>
  );
}

interface FormProps {
  meter: MeterRef;
  appealId: string | undefined;
  onDone(): void;
}

function Loaded(props: FormProps): ReactNode {
  // Never from the cache: the amount in the field is chosen once, from the first answer.
  const { data, error, isPending, refetch } = useQuery(useTRPC().topUps.list.queryOptions(props.meter, { gcTime: 0 }));
  if (isPending) return <ListSkeleton label="Loading the budget" className="p-0" />;
  if (!data) return <ErrorState title="The budget did not load" error={error} onRetry={refetch} />;
  return (
    <div className="flex flex-col gap-4">
      <TopUpForm {...props} topUps={data} />
      <InForce items={data.items} unit={data.standing.unit} />
    </div>
  );
}

function TopUpForm({ meter, appealId, onDone, topUps }: FormProps & { topUps: Outputs["topUps"]["list"] }): ReactNode {
  const { standing, user, pausedRuns, needed, suggested } = topUps;
  const { unit, limit, scope, endsAt } = standing;
  const [text, setText] = useState(String(suggested / scaleOf(unit)));
  const [wasTried, setTried] = useState(false);
  const typed = readTopUp(text, unit);
  const amount = "amount" in typed ? Math.round(typed.amount * scaleOf(unit)) : null;
  const refresh = useRefresh();
  const grant = useMutation(
    useTRPC().topUps.grant.mutationOptions({
      onSuccess(topUp) {
        toast.success(`Added ${formatAmount(topUp.amount, unit)} to “${meter.budget}”.`);
        onDone();
      },
      onSettled: refresh,
    }),
  );

  function submit(event: SubmitEvent): void {
    event.preventDefault();
    setTried(true);
    if ("amount" in typed && !grant.isPending)
      grant.mutate({ ...meter, [unit]: typed.amount, appealId, baseLimit: limit });
  }

  return (
    <form noValidate onSubmit={submit} className="flex flex-col gap-4">
      <div className="flex flex-col gap-2 rounded-lg border bg-subtle p-3">
        <p className="wrap-anywhere">
          <span className="font-medium">{user ?? scope}</span>
          {pausedRuns > 0 && <span className="text-waiting"> · {formatCount(pausedRuns, "run")} paused</span>}
        </p>
        <BudgetMeter standing={standing} />
      </div>
      <Field
        label={unit === "usd" ? "Dollars to add" : "Tokens to add"}
        hint={`It lasts until ${formatDateTime(endsAt)}. What is unused by then is gone.`}
        error={wasTried && "problem" in typed ? typed.problem : undefined}
      >
        <Input
          autoFocus
          autoComplete="off"
          inputMode="decimal"
          className="max-w-44 tabular-nums"
          value={text}
          onFocus={(event) => event.target.select()}
          onChange={(event) => setText(event.target.value)}
        />
        {amount !== null && amount < needed && (
          <Remark
            warning={`It takes ${formatAmount(needed, unit, "up")} for ${pausedRuns === 1 ? "the paused run" : "every paused run"} to go on.`}
          />
        )}
      </Field>
      <FormFooter
        saving={grant}
        label={amount === null ? "Add" : `Add ${formatAmount(amount, unit)}`}
        onCancel={onDone}
      />
    </form>
  );
}

function readTopUp(text: string, unit: Unit): ReturnType<typeof readBudgetAmount> {
  const typed = readBudgetAmount(text, unit);
  return "amount" in typed && typed.amount === 0 ? { problem: "A top-up must be more than zero." } : typed;
}
