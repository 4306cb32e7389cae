import { useMutation, useQueryClient } from "@tanstack/react-query";
import { type FormEvent, type ReactNode, useState } from "react";
import { toast } from "sonner";
import { Button } from "@/ui/button";
import { Field, Input } from "@/ui/field";
import { FormFooter } from "@/ui/form-footer";
import { Checkbox, Remark } from "@/ui/form-parts";
import { formatTokens } from "@/ui/format";
import { useTRPC } from "@/ui/trpc";
import { doubtsAbout, draftOf, type ModelPrice, type PriceDraft, type Problems, rateKinds, readDraft } from "./draft";

const defaults = { input: undefined, output: undefined, cacheRead: "As input", cacheWrite: "1.25 × input" };

export function PriceForm({ row, onDone }: { row: ModelPrice; onDone(): void }): ReactNode {
  const { model, override, builtIn } = row;
  const trpc = useTRPC();
  const queryClient = useQueryClient();
  const [draft, setDraft] = useState(() => draftOf(override ?? builtIn));
  const [isChecked, setIsChecked] = useState(false);
  const save = useMutation(
    trpc.prices.set.mutationOptions({
      async onSuccess() {
        await queryClient.invalidateQueries(trpc.prices.pathFilter());
        toast.success("Price saved");
        onDone();
      },
    }),
  );
  const read = readDraft(draft);
  const problems = isChecked && "problems" in read ? read.problems : {};
  const change = (fields: Partial<PriceDraft>): void => setDraft({ ...draft, ...fields });
  const isReverting = save.isPending && save.variables.usdPerMillionTokens === null;

  function submit(event: FormEvent): void {
    event.preventDefault();
    setIsChecked(true);
    if ("price" in read && !save.isPending) save.mutate({ model, usdPerMillionTokens: read.price });
  }

  return (
    <form noValidate onSubmit={submit} className="flex flex-col gap-4">
      <Checkbox
        label="Free"
        hint="For a local model. Budgets in tokens still count it."
        checked={draft.isFree}
        onChange={(isFree) => change({ isFree })}
      />
      {!draft.isFree && <Rates draft={draft} problems={problems} onChange={change} builtIn={builtIn} />}
      {"price" in read && doubtsAbout(read.price).map((doubt) => <Remark key={doubt} warning={doubt} />)}
      <FormFooter saving={{ error: save.error, isPending: save.isPending && !isReverting }} onCancel={onDone}>
        {override && (
          <Button loading={isReverting} onClick={() => save.mutate({ model, usdPerMillionTokens: null })}>
            {builtIn ? "Use the built-in price" : "Remove the price"}
          </Button>
        )}
      </FormFooter>
    </form>
  );
}

interface RatesProps {
  draft: PriceDraft;
  problems: Problems;
  onChange(fields: Partial<PriceDraft>): void;
}

function Rates({ builtIn, ...props }: RatesProps & Pick<ModelPrice, "builtIn">): ReactNode {
  const { draft, problems, onChange } = props;
  const kept = !draft.hasTier && builtIn?.longPrompt;
  return (
    <>
      <Tier tier="usual" {...props} />
      <Checkbox
        label="Set rates for long prompts"
        hint={
          kept
            ? `Without them, prompts over ${formatTokens(kept.aboveTokens)} tokens stay as many times dearer as in the built-in price.`
            : "They apply to the whole request, once its prompt passes a size."
        }
        checked={draft.hasTier}
        onChange={(hasTier) => onChange({ hasTier })}
      />
      {draft.hasTier && (
        <>
          <Field label="Prompt tokens over" error={problems.aboveTokens} className="sm:w-1/2 sm:pr-1.5">
            <Input
              autoComplete="off"
              value={draft.aboveTokens}
              onChange={(event) => onChange({ aboveTokens: event.target.value })}
            />
          </Field>
          <Tier tier="long" {...props} />
        </>
      )}
    </>
  );
}

function Tier({ tier, draft, problems, onChange }: RatesProps & { tier: "usual" | "long" }): ReactNode {
  return (
    <fieldset
      aria-label={tier === "usual" ? "Usual rates" : "Long prompts"}
      className="grid grid-cols-2 gap-3 sm:grid-cols-4"
    >
      {rateKinds.map(({ kind, label }) => (
        <Field key={kind} label={label} error={problems[`${tier}.${kind}`]}>
          <Input
            inputMode="decimal"
            autoComplete="off"
            placeholder={defaults[kind]}
            className="tabular-nums"
            value={draft[tier][kind]}
            onChange={(event) => onChange({ [tier]: { ...draft[tier], [kind]: event.target.value } })}
          />
        </Field>
      ))}
    </fieldset>
  );
}
