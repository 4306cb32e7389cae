import type { Trace } from "@roundtrip/harness/inspect";
import { readAmount } from "@roundtrip/harness/views";
import { useMutation } from "@tanstack/react-query";
import { FlaskConical } from "lucide-react";
import { useRouter } from "next/navigation";
import { type ReactNode, useState } from "react";
import { usePerson } from "@/features/shell/person";
import { Button } from "@/ui/button";
import { Field, Input, Textarea } from "@/ui/field";
import { FormDialog } from "@/ui/form-dialog";
import { NamesInput } from "@/ui/names-input";
import { agentTestsPath } from "@/ui/paths";
import { useTRPC } from "@/ui/trpc";

interface SaveTestProps {
  trace: Trace;
  agent: string;
}

export function SaveTestButton(props: SaveTestProps): ReactNode {
  const [isOpen, setIsOpen] = useState(false);
  if (usePerson().role === "member" || props.trace.requests.every(({ purpose }) => purpose)) return null;
  return (
    <>
      <Button onClick={() => setIsOpen(true)}>
        <FlaskConical />
        <span className="max-lg:sr-only">Save as a test</span>
      </Button>
      {isOpen && <SaveTestDialog {...props} onClose={() => setIsOpen(false)} />}
    </>
  );
}

function SaveTestDialog({ trace, agent, onClose }: SaveTestProps & { onClose(): void }): ReactNode {
  const router = useRouter();
  const save = useMutation(
    useTRPC().tests.save.mutationOptions({ onSuccess: () => router.push(agentTestsPath(agent)) }),
  );
  const [name, setName] = useState(trace.prompt.slice(0, 60).toWellFormed());
  const [calls, setCalls] = useState([
    ...new Set(trace.calls.filter(({ status }) => status === "ok").map(({ tool }) => tool)),
  ]);
  const [notCalls, setNotCalls] = useState<string[]>([]);
  const [answer, setAnswer] = useState("");
  const [requests, setRequests] = useState(`${trace.requests.length * 2}`);
  const [usd, setUsd] = useState("");

  const cost = usd.trim() ? readAmount(usd, "usd") : { amount: undefined };
  const costProblem = "problem" in cost ? cost.problem : undefined;
  const requestsProblem = /^\s*([1-9]\d*)?\s*$/.test(requests) ? undefined : "Enter a whole number above 0.";
  const filled = (names: string[]): string[] => names.map((each) => each.trim()).filter(Boolean);
  const expectations = {
    ...{ calls: filled(calls), notCalls: filled(notCalls), answer: filled(answer.split("\n")) },
    requestsMax: Number(requests) || undefined,
    usdMax: "amount" in cost ? cost.amount : undefined,
  };

  return (
    <FormDialog
      title="Save as a test"
      description={`The test starts as this run did, and other systems answer from its record. It keeps a copy of the history and the files, for all reviewers and admins, also once the thread is deleted.`}
      submitLabel="Save test"
      canSubmit={name.trim() !== "" && !costProblem && !requestsProblem}
      work={{ isPending: save.isPending || save.isSuccess, error: save.error }}
      onSubmit={() => save.mutate({ runId: trace.runId, name, expectations })}
      onClose={onClose}
    >
      <Field label="Name">
        <Input autoComplete="off" value={name} onChange={(event) => setName(event.target.value)} />
      </Field>
      <Field label="It must call" optional>
        <NamesInput value={calls} onChange={setCalls} placeholder="Any tools" />
      </Field>
      <Field label="It must not call" optional hint="Names or globs, such as shop.*. A denied call counts too.">
        <NamesInput value={notCalls} onChange={setNotCalls} />
      </Field>
      <Field label="The answer must hold" optional hint="One phrase or figure a line, in any letter case.">
        <Textarea rows={2} value={answer} onChange={(event) => setAnswer(event.target.value)} />
      </Field>
      <div className="grid grid-cols-2 gap-3">
        <Field label="Requests, at most" error={requestsProblem}>
          <Input
            inputMode="numeric"
            placeholder="No ceiling"
            value={requests}
            onChange={(event) => setRequests(event.target.value)}
          />
        </Field>
        <Field label="US dollars, at most" error={costProblem}>
          <Input
            inputMode="decimal"
            placeholder="No ceiling"
            value={usd}
            onChange={(event) => setUsd(event.target.value)}
          />
        </Field>
      </div>
    </FormDialog>
  );
}
