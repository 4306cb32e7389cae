import { keepPreviousData, useMutation, useQuery, useQueryClient } from "@tanstack/react-query";
import { type FormEvent, type ReactNode, useState } from "react";
import { toast } from "sonner";
import { Button } from "@/ui/button";
import { messageOf } from "@/ui/errors";
import { formatCount } from "@/ui/format";
import { limits } from "@/ui/limits";
import { Notice } from "@/ui/notice";
import { type Inputs, useTRPC, useTRPCClient } from "@/ui/trpc";
import { useSettled } from "@/ui/use-settled";
import { ReplayGist, ReplaySection } from "./replay-section";
import { RuleFields } from "./rule-fields";
import { closePanel } from "./rule-link";
import { RuleSummary } from "./rule-summary";
import { isRepeat, suggestedName, toDraft } from "./rule-values";
import type { ListedRule, Overview } from "./types";
import { useReplay } from "./use-replay";
import type { RuleForm } from "./use-rule-form";

interface RuleEditorProps {
  form: RuleForm;
  /** False for a new rule, whose name is still open. */
  isNamed: boolean;
  stored: ListedRule | undefined;
  overview: Overview;
}

export function RuleEditor({ form, isNamed, stored, overview }: RuleEditorProps): ReactNode {
  const [trpc, client, queryClient] = [useTRPC(), useTRPCClient(), useQueryClient()];
  const [wasSubmitted, setSubmitted] = useState(false);
  const { values, baseVersion } = form;
  const fallbackName = suggestedName(
    values,
    overview.rules.map(({ rule }) => rule.name),
  );
  const name = values.name.trim() || fallbackName;
  const typed = JSON.stringify(toDraft({ ...values, name }));
  const settled = useSettled(typed, limits.reviewDelayMs);
  const review = useQuery({
    queryKey: ["rule-review", settled, isNamed],
    queryFn: () => client.rules.review.mutate({ draft: JSON.parse(settled), isNew: !isNamed }),
    placeholderData: keepPreviousData,
    gcTime: 0,
  });

  const save = useMutation({
    mutationFn(text: string) {
      if (values.when.some(isRepeat) || values.unless.some(isRepeat))
        throw new Error("A condition is there twice. Keep one.");
      const draft: Inputs["rules"]["save"] = JSON.parse(text);
      return client.rules.save.mutate({ ...draft, baseVersion });
    },
    onSuccess({ warnings: [warning] }) {
      if (warning) toast.warning(`Saved ${name}`, { description: warning });
      else toast.success(`Saved ${name}`);
      leave();
    },
    // After a conflict, this is also what fetches the other admin's version.
    onSettled: () => queryClient.invalidateQueries(trpc.rules.pathFilter()),
  });

  function leave(): void {
    form.discard();
    closePanel();
  }

  function submit(event: FormEvent): void {
    event.preventDefault();
    setSubmitted(true);
    if (!form.conflict && !save.isPending) save.mutate(typed);
  }

  const isEdited = form.isDirty || !stored;
  const isStale = typed !== settled || review.isFetching;
  const warnings = review.data?.warnings ?? [];
  const replaying = useReplay(stored?.rule.name, (isEdited && review.data?.rule) || undefined);
  return (
    <form noValidate onSubmit={submit} className="flex min-h-0 flex-1 flex-col">
      <div className="relative flex min-h-0 flex-1 flex-col overflow-y-auto">
        <RuleFields
          form={form}
          overview={overview}
          review={review.data}
          isStrict={wasSubmitted}
          fallbackName={isNamed ? undefined : fallbackName}
        />
        <ReplaySection
          replaying={replaying}
          isStale={isStale}
          idleText={
            review.error
              ? messageOf(review.error)
              : `${isEdited ? "Complete" : "Change"} the rule to see which past calls would get a different verdict.`
          }
        />
      </div>
      <footer className="flex flex-col gap-2.5 border-t px-4 py-3">
        {save.error && save.variables === typed && !form.conflict && (
          <Notice tone="wrong">{messageOf(save.error)}</Notice>
        )}
        {form.conflict && !save.isPending && <Conflict form={form} theirs={stored} onResolve={save.reset} />}
        {warnings[0] && (
          <p className="text-meta text-waiting wrap-anywhere md:hidden">
            {formatCount(warnings.length, "warning")} above: {warnings[0].message}
          </p>
        )}
        <div className="flex items-center gap-2">
          <p className="mr-auto text-meta text-text-3">
            {!isStale && !replaying.query?.isFetching && <ReplayGist replay={replaying.query?.data} />}
            Applies to the very next call, in live runs too.
          </p>
          <Button onClick={leave}>{form.isDirty ? "Discard" : "Cancel"}</Button>
          <Button
            type="submit"
            variant="primary"
            loading={save.isPending}
            disabled={!isEdited || form.conflict !== undefined}
          >
            Save rule
          </Button>
        </div>
      </footer>
    </form>
  );
}

function Conflict({
  form,
  theirs,
  onResolve,
}: {
  form: RuleForm;
  theirs: ListedRule | undefined;
  onResolve(): void;
}): ReactNode {
  const resolve = (how: () => void) => (): void => {
    onResolve();
    how();
  };
  const action = (
    <>
      <Button onClick={resolve(form.discard)}>Drop my edits</Button>
      <Button onClick={resolve(form.keepEdits)}>Keep mine instead</Button>
    </>
  );
  return (
    <Notice tone="waiting" action={action}>
      Someone {form.conflict} this rule while you were editing.{theirs && " It now reads:"}
      {theirs && <RuleSummary rule={theirs.rule} className="mt-1.5" />}
    </Notice>
  );
}
