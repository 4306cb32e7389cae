import type { CallView } from "@roundtrip/harness/views";
import { useMutation } from "@tanstack/react-query";
import type { MouseEvent, ReactNode } from "react";
import { Button } from "@/ui/button";
import { useTRPC } from "@/ui/trpc";
import { AnswerError } from "./answer-error";
import { useKeptFocus } from "./use-kept-focus";

/** Asks what became of an outside action that got no answer, and then shows what the person said. */
export function UnknownOutcome({ call: { id, runId, tool, happened } }: { call: CallView }): ReactNode {
  const settle = useMutation(useTRPC().runs.settle.mutationOptions());
  const section = useKeptFocus(happened === null, settle.submittedAt > 0);
  const sent = settle.isPending || settle.isSuccess ? settle.variables.happened : null;
  const button = (answer: boolean) => ({
    loading: sent === answer,
    disabled: sent === !answer,
    onClick: ({ detail }: MouseEvent) => detail < 2 && settle.mutate({ runId, callId: id, happened: answer }),
    className: "@max-md:h-10 @max-md:flex-1",
  });

  return (
    <section ref={section} tabIndex={-1} aria-label={`Outcome of ${tool}`} className="outline-none">
      {happened === null ? (
        <div className="flex flex-wrap items-center gap-x-4 gap-y-2 bg-wrong-soft px-3.5 py-2.5">
          <p className="grow basis-72 text-text-2">
            <span className="font-medium text-wrong">This may or may not have happened.</span> No answer is on record.
            Check the other system, then say what you found. Until then, this tool asks first.
          </p>
          <div className="flex gap-2 @max-md:grow">
            <Button {...button(true)}>It happened</Button>
            <Button {...button(false)}>It did not happen</Button>
          </div>
        </div>
      ) : (
        <p className="-mt-0.5 pr-2.5 pb-2 pl-8 text-meta text-text-3">
          No answer is on record. You found that it {happened ? "happened" : "did not happen"}.
        </p>
      )}
      <AnswerError error={settle.error} isOpen={happened === null} />
    </section>
  );
}
