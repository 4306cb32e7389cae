import { useMutation, useQuery, useQueryClient } from "@tanstack/react-query";
import { FlaskConical, Play } from "lucide-react";
import { type ReactNode, useState } from "react";
import { type Agent, toSaveInput } from "@/features/agents/agent-values";
import { drafts } from "@/features/agents/drafts";
import { modelLabel } from "@/features/agents/model-label";
import { limits } from "@/features/chat/limits";
import { usePerson } from "@/features/shell/person";
import { Button } from "@/ui/button";
import { messageOf } from "@/ui/errors";
import { Field, Select } from "@/ui/field";
import { Notice } from "@/ui/notice";
import { EmptyState, ErrorState, ListSkeleton } from "@/ui/states";
import { type Outputs, useTRPC } from "@/ui/trpc";
import { TestCard } from "./test-card";

type Report = Outputs["tests"]["list"];

function isRunning(report: Report | undefined): boolean {
  return report?.rounds.some(({ trials }) => trials.some(({ verdict }) => verdict === "running")) ?? false;
}

export function TestsPane({ agent }: { agent: Agent }): ReactNode {
  const options = {
    staleTime: 0,
    refetchInterval: ({ state }: { state: { data?: Report } }) => isRunning(state.data) && limits.testsPollMs,
  };
  const { data, error, refetch } = useQuery(useTRPC().tests.list.queryOptions({ agent: agent.name }, options));
  if (!data) return error ? <ErrorState error={error} onRetry={refetch} /> : <ListSkeleton label="Loading the tests" />;
  if (data.tests.length === 0) {
    const description =
      "Open one of this agent's runs in the inspector, and save it as a test. You can then try a draft or another model on it.";
    return <EmptyState icon={FlaskConical} title="No tests yet" description={description} />;
  }
  const [latest] = data.rounds;
  const passed = latest?.trials.filter(({ verdict }) => verdict === "passed").length;
  return (
    <div className="relative min-h-0 flex-1 overflow-y-auto">
      <div className="@container mx-auto flex max-w-reading flex-col gap-4 px-4 py-6">
        <RunForm agent={agent} models={data.models} />
        {latest && (
          <p role="status" className="font-medium wrap-anywhere">
            {latest.label}: {passed} of {latest.trials.length} passed
            {isRunning({ ...data, rounds: [latest] }) && " so far"}
          </p>
        )}
        {data.tests.map((test) => (
          <TestCard key={test.id} test={test} rounds={data.rounds} />
        ))}
      </div>
    </div>
  );
}

function RunForm({ agent, models }: { agent: Agent; models: string[] }): ReactNode {
  const trpc = useTRPC();
  const queryClient = useQueryClient();
  const isAdmin = usePerson().role === "admin";
  const [draft] = useState(() => (isAdmin ? drafts.read(agent.name)?.values : undefined));
  const [usesDraft, setUsesDraft] = useState(draft !== undefined);
  const [model, setModel] = useState("");
  const run = useMutation(
    trpc.tests.run.mutationOptions({ onSuccess: () => queryClient.invalidateQueries(trpc.tests.pathFilter()) }),
  );
  const start = (): void =>
    run.mutate({
      agent: agent.name,
      model: model || undefined,
      draft: draft && usesDraft ? toSaveInput(draft) : undefined,
    });

  return (
    <section aria-label="Run the tests" className="flex flex-col gap-2">
      <div className="grid grid-cols-2 items-end gap-3 @lg:grid-cols-[1fr_1fr_auto]">
        <Field label="Version">
          <Select
            value={usesDraft ? "draft" : "saved"}
            onChange={(event) => setUsesDraft(event.target.value === "draft")}
          >
            <option value="saved">Version {agent.version}</option>
            {draft && <option value="draft">Your unsaved draft</option>}
          </Select>
        </Field>
        <Field label="Model">
          <Select value={model} onChange={(event) => setModel(event.target.value)}>
            <option value="">Its own</option>
            {models.map((ref) => (
              <option key={ref} value={ref}>
                {modelLabel(ref)}
              </option>
            ))}
          </Select>
        </Field>
        <Button variant="primary" className="h-8 @max-lg:col-span-2" loading={run.isPending} onClick={start}>
          <Play />
          Run tests
        </Button>
      </div>
      <p className="text-meta text-text-3">
        They run under your rules and on your budget, and reach no other system.
        {isAdmin && !draft && " To try a draft, edit the definition and come back here without saving."}
      </p>
      {run.error && <Notice tone="wrong">{messageOf(run.error)}</Notice>}
    </section>
  );
}
