import { useMutation } from "@tanstack/react-query";
import { type FormEvent, type ReactNode, useState } from "react";
import { Button } from "@/ui/button";
import { Dialog } from "@/ui/dialog";
import { statusOf } from "@/ui/errors";
import { Field, Input } from "@/ui/field";
import { FormFooter } from "@/ui/form-footer";
import { setSearchParams } from "@/ui/search-params";
import { useTRPC } from "@/ui/trpc";
import { AmountFields, AudienceFields, CheaperModelField } from "./budget-fields";
import { blankValues, toEntry, toValues } from "./budget-values";
import type { Budget } from "./queries";
import { useRefresh } from "./use-refresh";

function close(): void {
  setSearchParams({ edit: null, new: null });
}

/** `stored` follows the server. The form keeps to the version that it opened, so that a stale edit is refused. */
export function BudgetEditor({ stored }: { stored: Budget | undefined }): ReactNode {
  const [base, setBase] = useState(stored);
  const [values, setValues] = useState(stored ? toValues(stored) : blankValues);
  const [wasSubmitted, setSubmitted] = useState(false);
  const refresh = useRefresh();
  const save = useMutation(
    useTRPC().budgets.save.mutationOptions({ onSuccess: () => refresh().then(close), onError: refresh }),
  );
  const { entry, problems } = toEntry(values);
  const fields = {
    values,
    problems: wasSubmitted ? problems : {},
    onChange: (change: object) => setValues({ ...values, ...change }),
  };

  function submit(event: FormEvent): void {
    event.preventDefault();
    setSubmitted(true);
    if (entry) save.mutate({ ...entry, baseVersion: base?.version });
  }

  function catchUp(): void {
    setBase(stored);
    if (stored) setValues(toValues(stored));
    save.reset();
  }

  const isStale = base && statusOf(save.error) === 409;
  const remedy = isStale && <Button onClick={catchUp}>{stored ? "Load their version" : "Make it a new budget"}</Button>;
  return (
    <Dialog
      open
      onOpenChange={close}
      title={base ? `Edit ${base.name}` : "New budget"}
      description="It holds at once, and counts what is already spent in its window."
    >
      <form noValidate onSubmit={submit} className="flex flex-col gap-4">
        {!base && (
          <Field label="Name" hint="People see it when it pauses their run." error={fields.problems.name}>
            <Input
              autoComplete="off"
              value={values.name}
              onChange={(event) => fields.onChange({ name: event.target.value })}
            />
          </Field>
        )}
        <AudienceFields {...fields} />
        <AmountFields {...fields} />
        {values.unit === "usd" && <CheaperModelField {...fields} />}
        <FormFooter saving={save} remedy={remedy} onCancel={close} />
      </form>
    </Dialog>
  );
}
