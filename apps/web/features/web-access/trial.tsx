import { type ReactNode, useState } from "react";
import { Badge } from "@/ui/badge";
import { Button } from "@/ui/button";
import { messageOf } from "@/ui/errors";
import { Field } from "@/ui/field";
import { CodeInput } from "@/ui/form-parts";
import { Notice } from "@/ui/notice";
import { scrollsByKeyboard } from "@/ui/scrolls-by-keyboard";
import type { Outputs } from "@/ui/trpc";

type Result = Outputs["web"]["tryFetch"];

interface TrialProps {
  label: string;
  placeholder: string;
  /** What the button says. */
  action: string;
  /** Undefined until a trial, and again once the settings differ from those that it used. */
  trying?: { data?: Result; error: unknown; isPending: boolean };
  onTry(text: string): void;
}

/** Calls a tool with the settings as they stand in the form, and shows what a model would be told. */
export function Trial({ label, placeholder, action, trying, onTry }: TrialProps): ReactNode {
  const [text, setText] = useState("");
  return (
    <form
      noValidate
      className="flex flex-col gap-3 rounded-lg border bg-subtle p-3"
      onSubmit={(event) => {
        event.preventDefault();
        onTry(text);
      }}
    >
      <Field label={label} hint="Uses the settings above, saved or not.">
        <div className="flex gap-2">
          <CodeInput placeholder={placeholder} value={text} onChange={(event) => setText(event.target.value)} />
          <Button type="submit" className="h-8" disabled={text.trim() === ""} loading={trying?.isPending}>
            {action}
          </Button>
        </div>
      </Field>
      {Boolean(trying?.error) && <Notice tone="wrong">{messageOf(trying?.error)}</Notice>}
      {trying?.data && <TrialResult {...trying.data} />}
    </form>
  );
}

function TrialResult({ isError, summary, text, isCut }: Result): ReactNode {
  return (
    <section aria-label="What the model is told" className="flex flex-col gap-1.5">
      <div role="status" className="flex flex-wrap items-center gap-2">
        <span className="font-medium">What the model is told</span>
        <Badge tone={isError ? "wrong" : "environment"} className="max-w-full">
          <span className="truncate">{summary}</span>
        </Badge>
      </div>
      <pre
        ref={scrollsByKeyboard}
        className="max-h-64 overflow-y-auto whitespace-pre-wrap rounded-md border bg-bg px-3 py-2 font-mono text-meta leading-5 wrap-anywhere"
      >
        {text}
      </pre>
      {isCut && <p className="text-meta text-text-3">This is only the start.</p>}
    </section>
  );
}
