import type { CallView } from "@roundtrip/harness/views";
import { useMutation } from "@tanstack/react-query";
import { type MouseEvent, type ReactNode, useState } from "react";
import { Button } from "@/ui/button";
import { useTRPC } from "@/ui/trpc";
import { useThread } from "../thread-context";
import { AnswerError } from "./answer-error";
import { Arguments } from "./arguments";
import { useKeptFocus } from "./use-kept-focus";

const wordsFor = (happened: boolean): string => (happened ? "happened" : "did not happen");

/** Asks what became of an outside action that got no answer, and then shows what the person said. */
export function UnknownOutcome({ call }: { call: CallView }): ReactNode {
  const { id, runId, tool, happened } = call;
  const settle = useMutation(useTRPC().runs.settle.mutationOptions());
  const section = useKeptFocus(happened === null, settle.submittedAt > 0);
  const [chosen, setChosen] = useState<boolean | null>(null);
  const thread = useThread();
  const maySettle = thread.maySettle(runId);
  const isSent = settle.isPending || settle.isSuccess;
  // The same two buttons ask and confirm, so the keyboard's focus stays. A double click must not do both.
  const button = (act: () => void) => ({
    onClick: ({ detail }: MouseEvent) => detail < 2 && act(),
    className: "@max-md:h-10 @max-md:flex-1",
  });
  const answerButton = (answer: boolean): ReactNode => {
    if (chosen === null) return <Button {...button(() => setChosen(answer))}>It {wordsFor(answer)}</Button>;
    if (chosen !== answer)
      return (
        <Button disabled={isSent} {...button(() => setChosen(null))}>
          Back
        </Button>
      );
    return (
      <Button loading={isSent} {...button(() => settle.mutate({ runId, callId: id, happened: answer }))}>
        Confirm
      </Button>
    );
  };

  return (
    <section ref={section} tabIndex={-1} aria-label={`Outcome of ${tool}`} className="outline-none">
      {happened === null ? (
        <div className="flex flex-wrap items-center gap-x-4 gap-y-2 bg-wrong-soft px-3.5 py-2.5">
          <div className="basis-full">
            <Arguments label="What was sent" input={call.editedInput ?? call.input} />
          </div>
          <p aria-live="polite" className="grow basis-72 text-text-2">
            {chosen === null ? (
              <>
                <span className="font-medium text-wrong">This may or may not have happened.</span> No answer is on
                record.{" "}
                {maySettle
                  ? "Check the other system, then say what you found."
                  : "The run's own person or the thread's owner can say what became of it."}{" "}
                Until then, this tool asks first.
              </>
            ) : (
              <>
                <span className="font-medium text-text">Record that it {wordsFor(chosen)}?</span> The model is told, and
                the tool no longer asks because of it. This cannot be changed afterwards.
              </>
            )}
          </p>
          {maySettle && (
            <div className="flex gap-2 @max-md:grow">
              {answerButton(true)}
              {answerButton(false)}
            </div>
          )}
        </div>
      ) : (
        <p className="-mt-0.5 pr-2.5 pb-2 pl-8 text-meta text-text-3">
          No answer is on record. {thread.showsAuthors ? "Someone checked, and" : "You"} found that it{" "}
          {wordsFor(happened)}.
        </p>
      )}
      <AnswerError error={settle.error} isOpen={happened === null} />
    </section>
  );
}
