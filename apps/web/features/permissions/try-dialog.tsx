import { useMutation, useQuery } from "@tanstack/react-query";
import { useSearchParams } from "next/navigation";
import { type FormEvent, type ReactNode, useState } from "react";
import { ArgumentField } from "@/features/connectors/argument-field";
import { fieldsOf, toInputText } from "@/features/connectors/trial-arguments";
import { usePerson } from "@/features/shell/person";
import { Button } from "@/ui/button";
import { Dialog } from "@/ui/dialog";
import { messageOf } from "@/ui/errors";
import { Field, Select } from "@/ui/field";
import { Checkbox } from "@/ui/form-parts";
import { Notice } from "@/ui/notice";
import { setSearchParams } from "@/ui/search-params";
import { useTRPC } from "@/ui/trpc";
import { TrialReport } from "./trial-report";
import type { Overview, RulesByName } from "./types";

interface TryProps {
  overview: Overview;
  rules: RulesByName;
}

export function TryDialog(props: TryProps): ReactNode {
  return (
    <Dialog
      open={useSearchParams().has("try")}
      onOpenChange={() => setSearchParams({ try: null })}
      title="Try a call as someone"
      description="Judges the call by the saved rules, as the gate would. Nothing runs."
      className="max-w-2xl"
    >
      <TryForm {...props} />
    </Dialog>
  );
}

/** It starts from the grid's agent and selection. */
function TryForm({ overview, rules }: TryProps): ReactNode {
  const [trpc, params, me] = [useTRPC(), useSearchParams(), usePerson()];
  const tools = overview.tools.filter(({ isCallable }) => isCallable).map(({ name }) => name);
  const [call, setCall] = useState({
    email: (params.get("by") === "person" && params.get("of")) || me.email,
    agent: overview.agents.find((name) => name === params.get("agent")) ?? "",
    tool: tools.find((name) => name === params.get("tool")) ?? tools[0] ?? "",
    untrusted: false,
  });
  const [address, setAddress] = useState<"supplied" | "unsupplied">("supplied");
  const [typed, setTyped] = useState<ReadonlyMap<string, string>>(new Map());
  const emails = useQuery(trpc.people.directory.queryOptions()).data?.people.map(({ email }) => email) ?? [call.email];
  const described = useQuery(trpc.rules.tool.queryOptions({ pattern: call.tool })).data;
  const fields = fieldsOf(described?.inputSchema ?? {}, []);
  const trial = useMutation(trpc.rules.try.mutationOptions());
  const input = { ...call, address, inputText: toInputText(fields, typed) };
  // A verdict is shown only beside the call that it is about.
  const isCurrent = JSON.stringify(trial.variables) === JSON.stringify(input);

  function submit(event: FormEvent): void {
    event.preventDefault();
    trial.mutate(input);
  }

  const choice = (label: string, key: "email" | "agent" | "tool", names: string[]): ReactNode => (
    <Field label={label}>
      <Select value={call[key]} onChange={({ target }) => setCall({ ...call, [key]: target.value })}>
        {names.map((name) => (
          <option key={name} value={name}>
            {name || "Any agent"}
          </option>
        ))}
      </Select>
    </Field>
  );
  return (
    <form noValidate onSubmit={submit} className="flex flex-col gap-4">
      <div className="grid gap-3 sm:grid-cols-3">
        {choice("Person", "email", emails)}
        {choice("Agent", "agent", ["", ...overview.agents])}
        {choice("Tool", "tool", tools)}
      </div>
      <div className="grid gap-3 empty:hidden sm:grid-cols-2">
        {fields.map((field) => (
          <ArgumentField
            key={field.name}
            field={field}
            value={typed.get(field.name) ?? ""}
            onChange={(text) => setTyped(new Map(typed).set(field.name, text))}
          />
        ))}
      </div>
      <div className="flex items-center justify-between gap-3">
        <div className="flex flex-col gap-1.5">
          <Checkbox
            label="The thread holds untrusted content"
            checked={call.untrusted}
            onChange={(untrusted) => setCall({ ...call, untrusted })}
          />
          {described?.fetches && (
            <Checkbox
              label="No person or page supplied the address"
              checked={address === "unsupplied"}
              onChange={(isChecked) => setAddress(isChecked ? "unsupplied" : "supplied")}
            />
          )}
        </div>
        <Button type="submit" variant="primary" loading={trial.isPending}>
          Judge the call
        </Button>
      </div>
      {isCurrent && trial.error && <Notice tone="wrong">{messageOf(trial.error)}</Notice>}
      {isCurrent && trial.data && <TrialReport trial={trial.data} rules={rules} />}
    </form>
  );
}
