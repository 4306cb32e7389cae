import { useQuery } from "@tanstack/react-query";
import { type FormEvent, type ReactNode, useState } from "react";
import type { Thread } from "@/features/chat/thread-context";
import { Button } from "@/ui/button";
import { messageOf } from "@/ui/errors";
import { Field } from "@/ui/field";
import { formatCount } from "@/ui/format";
import { NamesInput } from "@/ui/names-input";
import { useTRPC } from "@/ui/trpc";
import { LevelSelect } from "./level-select";
import { type Share, useShareChange } from "./use-share-change";

export function ShareForm({ thread }: { thread: Thread }): ReactNode {
  const { people = [], groups = [] } = useQuery(useTRPC().people.directory.queryOptions()).data ?? {};
  const [names, setNames] = useState<string[]>([]);
  const [level, setLevel] = useState<Share["level"]>("watch");
  const change = useShareChange(thread.id);

  const suggestions = [
    ...groups.map(({ name, members }) => ({ name, note: `Group of ${formatCount(members, "person", "people")}` })),
    ...people.filter(({ email }) => email !== thread.owner).map(({ email }) => ({ name: email })),
  ];

  function kindOf(name: string): Share["kind"] {
    return name.includes("@") && groups.every((group) => group.name !== name.toLowerCase()) ? "person" : "group";
  }

  function submit(event: FormEvent): void {
    event.preventDefault();
    // A pasted list arrives as one name.
    const to = names
      .flatMap((name) => (kindOf(name) === "person" ? name.split(/[\s,;]+/) : name.trim()))
      .filter(Boolean)
      .map((name) => ({ kind: kindOf(name), name }));
    change.mutate({ level, to }, { onSuccess: () => setNames([]) });
  }

  function edit(names: string[]): void {
    setNames(names);
    if (change.isError) change.reset();
  }

  return (
    <form onSubmit={submit} className="flex flex-col gap-2">
      <Field label="People or groups" error={change.error ? messageOf(change.error) : undefined}>
        <NamesInput
          value={names}
          onChange={edit}
          suggestions={suggestions}
          placeholder="An email or a group's name"
          unknownNote="This is neither a person nor a group"
        />
      </Field>
      <div className="flex flex-wrap items-center gap-2">
        <LevelSelect label="What they can do" value={level} onChange={setLevel} />
        <p className="text-meta text-text-3 max-sm:order-last max-sm:basis-full sm:flex-1">
          {level === "watch" ? "They follow it live, and change nothing." : joining(thread)}
        </p>
        <Button type="submit" variant="primary" className="ml-auto h-8" loading={change.isPending}>
          Share
        </Button>
      </div>
    </form>
  );
}

function joining({ agent }: Thread): string {
  const who = agent.isRestricted ? `Those who may use ${agent.name}` : "They";
  return `${who} change files and send messages, which run with their own permissions.`;
}
