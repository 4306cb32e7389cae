import type { ReactNode } from "react";
import { effortNames } from "@/features/providers/words";
import { Badge } from "@/ui/badge";
import { Fact } from "@/ui/facts";
import { formatCount, formatMicroUsd } from "@/ui/format";
import { scrollsByKeyboard } from "@/ui/scrolls-by-keyboard";
import type { Definition } from "./agent-values";
import { DemoBadge } from "./demo-badge";
import { isDemoModel } from "./model-label";

interface DefinitionViewProps {
  definition: Definition & { groups?: string[] };
  children?: ReactNode;
}

/** An agent or one of its versions, to read. `children` go above it. */
export function DefinitionView({ definition, children }: DefinitionViewProps): ReactNode {
  const { description, model, instructions, tools, limits, groups } = definition;
  const perRun = [formatCount(limits.requests, "request"), `${limits.minutes} min`];
  if (limits.usd !== undefined) perRun.push(formatMicroUsd(limits.usd * 1e6));
  if (limits.tokens !== undefined) perRun.push(formatCount(limits.tokens, "token"));
  return (
    <section
      aria-label="Definition"
      ref={scrollsByKeyboard}
      className="min-h-0 flex-1 overflow-y-auto -outline-offset-2"
    >
      <div className="mx-auto flex max-w-reading flex-col gap-6 px-4 py-6 wrap-anywhere">
        {children}
        {description && <p className="text-reading">{description}</p>}
        <dl className="divide-y rounded-lg border">
          <Fact term="Model">{isDemoModel(model) ? <DemoBadge /> : <span className="font-mono">{model}</span>}</Fact>
          {definition.effort && <Fact term="Effort">{effortNames[definition.effort]}</Fact>}
          {definition.models && (
            <Fact term="Other choices">
              <Names names={definition.models} />
            </Fact>
          )}
          {definition.fallbackModel && (
            <Fact term="Fallback">
              <span className="font-mono">{definition.fallbackModel}</span>
            </Fact>
          )}
          {definition.cheaperModel && (
            <Fact term="Cheaper model">
              <span className="font-mono">{definition.cheaperModel}</span>
            </Fact>
          )}
          <Fact term="Tools">{tools.length > 0 ? <Names names={tools} /> : "None"}</Fact>
          {definition.folders && (
            <Fact term="Folders">
              <Names
                names={definition.folders.map(
                  ({ folder, writable }) => `${folder}, ${writable ? "writable" : "read-only"}`,
                )}
              />
            </Fact>
          )}
          <Fact term="Limits per run">{perRun.join(" · ")}</Fact>
          {definition.maskKeyShapes === false && <Fact term="Masking">Key shapes are not masked</Fact>}
          {groups && <Fact term="Who may use it">{groups.length > 0 ? <Names names={groups} /> : "Everyone"}</Fact>}
        </dl>
        <div className="flex flex-col gap-2">
          <h3 className="font-medium">Instructions</h3>
          <p className="whitespace-pre-wrap rounded-lg border bg-subtle px-4 py-3 text-text-2">
            {instructions || "None"}
          </p>
        </div>
      </div>
    </section>
  );
}

function Names({ names }: { names: string[] }): ReactNode {
  return (
    <div className="flex flex-wrap gap-1.5">
      {[...new Set(names)].map((name) => (
        <Badge key={name}>{name}</Badge>
      ))}
    </div>
  );
}
