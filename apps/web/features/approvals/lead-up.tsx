import { indentJson, inlineArguments, revealHidden } from "@roundtrip/harness/views";
import { ChevronRight, EyeOff } from "lucide-react";
import type { ReactNode } from "react";
import { LongText } from "@/features/chat/long-text";
import { cn } from "@/ui/cn";
import { scrollsByKeyboard } from "@/ui/scrolls-by-keyboard";
import { limits } from "./limits";
import type { Approval, Background } from "./queries";
import { UntrustedBadge } from "./untrusted-badge";
import { fateOf } from "./words";

type Step = Background["leadUp"][number];

/** All of it is plain text: Markdown from a model could dress itself up as part of this page. */
export function LeadUp({ approval, steps }: { approval: Approval; steps: Step[] }): ReactNode {
  return (
    <section aria-label="What led up to it" className="flex flex-col gap-2.5">
      <h3 className="font-medium">What led up to it</h3>
      {steps.length === 0 && <p className="text-text-3">This run took up an earlier one, and began with this call.</p>}
      <ol className="flex flex-col gap-2">
        {steps.map((step, index) => (
          <li key={index}>
            {step.kind === "gap" ? (
              <p className="text-center text-meta text-text-3">Earlier steps are left out</p>
            ) : step.kind === "call" ? (
              <Call call={step} />
            ) : (
              <div className={cn("border-l-2 py-0.5 pl-3", step.kind === "reply" ? "border-model" : "border-control")}>
                <p className="text-meta text-text-3 wrap-anywhere">
                  {step.kind === "reply" ? "The model" : approval.requester.name}
                </p>
                <p
                  ref={scrollsByKeyboard}
                  dir="auto"
                  className="max-h-60 overflow-y-auto whitespace-pre-wrap wrap-anywhere"
                >
                  {step.text}
                </p>
              </div>
            )}
          </li>
        ))}
      </ol>
    </section>
  );
}

const line = "flex h-8 items-center gap-2 px-2.5 text-meta text-text-3";

function Call({ call }: { call: Step & { kind: "call" } }): ReactNode {
  const { tool, input, result, untrusted, withheld } = call;
  const name = <span className="max-w-[40%] shrink-0 truncate font-medium font-mono text-text">{tool}</span>;
  if (withheld) {
    return (
      <p className={cn(line, "rounded-md border")}>
        <EyeOff aria-hidden className="size-3.5 shrink-0" />
        {name}
        <span className="truncate">Could show files that you may not read</span>
      </p>
    );
  }
  return (
    <details className="group overflow-hidden rounded-md border">
      <summary className={cn(line, "cursor-pointer -outline-offset-2 hover:bg-subtle")}>
        <ChevronRight aria-hidden className="size-3.5 shrink-0 transition-transform group-open:rotate-90" />
        {name}
        <span className="min-w-0 flex-1 truncate font-mono">{inlineArguments(input, limits.previewCharsMax)}</span>
        {untrusted && <UntrustedBadge />}
        <span className="shrink-0">{fateOf(call).word}</span>
      </summary>
      <div className="flex flex-col gap-1 border-t bg-subtle px-3 py-2 text-meta text-text-3">
        Arguments
        <LongText text={revealHidden(indentJson(input))} className="max-h-48 overflow-y-auto text-text" />
        {result === null ? "The model had not seen its result when it made this call." : "Result"}
        {result !== null && <LongText text={revealHidden(result)} className="max-h-72 overflow-y-auto text-text" />}
      </div>
    </details>
  );
}
