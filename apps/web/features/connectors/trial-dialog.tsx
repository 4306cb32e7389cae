"use client";

import { requiredBy } from "@roundtrip/tools/browser";
import { useMutation } from "@tanstack/react-query";
import { type FormEvent, type ReactNode, useState } from "react";
import { Button } from "@/ui/button";
import { Dialog } from "@/ui/dialog";
import { isOutage, messageOf } from "@/ui/errors";
import { Notice } from "@/ui/notice";
import { useTRPC } from "@/ui/trpc";
import { ArgumentField } from "./argument-field";
import { type ConnectorValues, type ToolValues, toHeaders, toToolEntry } from "./connector-values";
import { fieldsOf, toInputText } from "./trial-arguments";
import { TrialRequest, TrialResult } from "./trial-view";

interface TrialDialogProps {
  values: ConnectorValues;
  /** The tool to try. The dialog is open while there is one. */
  tool: ToolValues | undefined;
  onClose(): void;
}

export function TrialDialog({ values, tool, onClose }: TrialDialogProps): ReactNode {
  return (
    <Dialog
      open={tool !== undefined}
      onOpenChange={onClose}
      title={`Try ${tool?.name ?? ""}`}
      description="Calls the tool as it stands in the form, saved or not."
      className="max-w-2xl"
    >
      {tool && <Trial values={values} tool={tool} />}
    </Dialog>
  );
}

function Trial({ values: { name, baseUrl, headers }, tool }: { values: ConnectorValues; tool: ToolValues }): ReactNode {
  const trial = useMutation(useTRPC().connectors.try.mutationOptions({ gcTime: 0 }));
  const [typed, setTyped] = useState<ReadonlyMap<string, string>>(new Map());
  const entry = toToolEntry(tool);
  const fields = fieldsOf(entry.input, requiredBy(tool.path));
  const isSending = trial.isPending && trial.variables.confirmed;

  function send(confirmed: boolean): void {
    trial.mutate({
      name,
      baseUrl,
      headers: toHeaders(headers),
      tool: entry,
      inputText: toInputText(fields, typed),
      confirmed,
    });
  }

  function submit(event: FormEvent): void {
    event.preventDefault();
    send(false);
  }

  function type(field: string, text: string): void {
    // What is confirmed must be what was shown.
    if (!trial.data?.result) trial.reset();
    setTyped(new Map(typed).set(field, text));
  }

  return (
    <form noValidate onSubmit={submit} className="flex flex-col gap-4">
      {fields.length > 0 && (
        <fieldset disabled={isSending} className="grid min-w-0 gap-3 sm:grid-cols-2">
          {fields.map((field) => (
            <ArgumentField
              key={field.name}
              field={field}
              value={typed.get(field.name) ?? ""}
              onChange={(text) => type(field.name, text)}
            />
          ))}
        </fieldset>
      )}
      <Button
        type="submit"
        variant={trial.data ? "secondary" : "primary"}
        className="self-start"
        loading={trial.isPending}
      >
        {isSending ? "Sending" : tool.method === "GET" ? "Send" : "Show the request"}
      </Button>
      {trial.error && (
        <Notice tone="wrong">
          {trial.variables.confirmed && isOutage(trial.error)
            ? "Roundtrip did not answer, so the request may have been sent. Check the other system before you try again."
            : messageOf(trial.error)}
        </Notice>
      )}
      {trial.data && <TrialRequest request={trial.data.request} />}
      {trial.data?.result && <TrialResult result={trial.data.result} />}
      {trial.data?.result === null && (
        <Notice
          tone="waiting"
          action={
            <Button variant="danger" onClick={() => send(true)}>
              Send it for real
            </Button>
          }
        >
          Nothing has been sent yet. This request acts on {new URL(trial.data.request.url).host}, and Roundtrip cannot
          undo it.
        </Notice>
      )}
    </form>
  );
}
