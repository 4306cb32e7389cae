import { useQuery } from "@tanstack/react-query";
import { GitFork } from "lucide-react";
import { type ReactNode, useState } from "react";
import { modelLabel } from "@/features/agents/model-label";
import { Badge } from "@/ui/badge";
import { Button } from "@/ui/button";
import { Dialog } from "@/ui/dialog";
import { Field, Select, Textarea } from "@/ui/field";
import { FormDialog } from "@/ui/form-dialog";
import { Notice } from "@/ui/notice";
import { ErrorState } from "@/ui/states";
import { type Inputs, type Outputs, useTRPC } from "@/ui/trpc";
import { useFork } from "./use-fork";

type From = Inputs["forks"]["options"];

export function ForkButton(latest: From): ReactNode {
  // Fixed on opening, since a live run moves on underneath.
  const [from, setFrom] = useState<From | null>(null);
  const options = useQuery(useTRPC().forks.options.queryOptions(from ?? latest, { enabled: from !== null }));
  const close = (): void => setFrom(null);
  return (
    <>
      <Button size="sm" loading={from !== null && options.isPending} onClick={() => setFrom(latest)}>
        <GitFork />
        Fork from here
      </Button>
      {from && options.data && <ForkDialog from={from} options={options.data} onClose={close} />}
      <Dialog open={from !== null && options.isLoadingError} onOpenChange={close} title="Fork from here">
        <ErrorState title="This request cannot be forked" error={options.error} onRetry={options.refetch} />
      </Dialog>
    </>
  );
}

/** A textarea reports every line break as \n, which must not count as a change. */
function changed(typed: string | undefined, original: string | null): string | undefined {
  return typed === original?.replace(/\r\n?/g, "\n") ? undefined : typed;
}

function ForkDialog({
  from,
  options,
  onClose,
}: {
  from: From;
  options: Outputs["forks"]["options"];
  onClose(): void;
}): ReactNode {
  const fork = useFork();
  const [prompt, setPrompt] = useState<string>();
  const [instructions, setInstructions] = useState<string>();
  const [model, setModel] = useState(options.model);
  const [typed, setTyped] = useState<Record<string, string>>({});
  const [callId, setCallId] = useState(options.results.at(-1)?.callId ?? "");
  const invented = options.results.filter((result) => changed(typed[result.callId], result.text) !== undefined);
  const changes = {
    prompt: changed(prompt, options.prompt),
    instructions: changed(instructions, options.instructions),
    model: changed(model, options.model),
    results: Object.fromEntries(invented.map((result) => [result.callId, typed[result.callId] ?? ""])),
  };
  const box = "field-sizing-content max-h-44 min-h-14";

  return (
    <FormDialog
      title={`Fork from request ${from.request}`}
      description="A new thread of yours sends this request again, with the files as they were then."
      submitLabel="Fork"
      className="max-w-2xl"
      work={fork}
      onSubmit={() => fork.start({ ...from, ...changes })}
      onClose={onClose}
    >
      {options.prompt !== null && (
        <Field label="Latest message">
          <Textarea
            className={box}
            value={prompt ?? options.prompt}
            onChange={(event) => setPrompt(event.target.value)}
          />
        </Field>
      )}
      {options.results.length > 0 && (
        <div className="flex flex-col gap-1.5">
          <Field label="Result">
            <Select value={callId} onChange={(event) => setCallId(event.target.value)}>
              {options.results.map((result, index) => (
                <option key={result.callId} value={result.callId}>
                  {`${index + 1}. ${result.tool}${invented.includes(result) ? " (changed)" : ""}`}
                </option>
              ))}
            </Select>
          </Field>
          <Textarea
            aria-label="Text of the result"
            className={`${box} font-mono`}
            value={typed[callId] ?? options.results.find((result) => result.callId === callId)?.text}
            onChange={(event) => setTyped({ ...typed, [callId]: event.target.value })}
          />
          <p className="text-meta text-text-3">
            The model takes your text for the tool's. The inspector marks it <Badge tone="waiting">Invented</Badge>
          </p>
        </div>
      )}
      <Field label="The agent's instructions">
        <Textarea
          className={box}
          value={instructions ?? options.instructions}
          onChange={(event) => setInstructions(event.target.value)}
        />
      </Field>
      <Field label="Model">
        <Select value={model} onChange={(event) => setModel(event.target.value)}>
          {options.models.map((ref) => (
            <option key={ref} value={ref}>
              {modelLabel(ref)}
            </option>
          ))}
        </Select>
      </Field>
      <Notice>
        It spends your budget.{" "}
        {options.isReplay
          ? "Calls to other systems get their recorded results, and a new one asks first."
          : "An action of a kind that the original thread or another fork has made asks first."}
      </Notice>
    </FormDialog>
  );
}
