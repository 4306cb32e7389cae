import type { Effort } from "@roundtrip/harness/journal";
import { ChevronDown } from "lucide-react";
import type { ReactNode } from "react";
import { effortNames } from "@/features/providers/words";
import { Menu, MenuContent, MenuLabel, MenuRadioGroup, MenuRadioItem, MenuSeparator, MenuTrigger } from "@/ui/menu";
import { ModelLabel } from "./model-label";

export interface ModelPick {
  model: string;
  /** Null is the agent's own. */
  effort: Effort | null;
}

export interface Picking extends ModelPick {
  choices: { model: string; efforts: Effort[] }[];
  onPick(pick: ModelPick): void;
}

interface ModelPickerProps extends Picking {
  /** What the button names. A budget may have moved the thread off the model that was picked. */
  shown: { model: string; isDemo: boolean };
  isWorking: boolean;
}

/** Only a label where there is nothing to choose. */
export function ModelPicker({ model, effort: wanted, choices, onPick, shown, isWorking }: ModelPickerProps): ReactNode {
  const effortsOf = (ref: string): Effort[] => choices.find((choice) => choice.model === ref)?.efforts ?? [];
  const effortOn = (ref: string, level: string | null): Effort | null =>
    effortsOf(ref).find((other) => other === level) ?? null;
  const [efforts, effort] = [effortsOf(model), effortOn(model, wanted)];
  if (choices.every((choice) => choice.model === model) && efforts.length === 0) return <ModelLabel agent={shown} />;
  return (
    <Menu>
      <MenuTrigger>
        <button type="button" className="flex min-w-0 rounded-sm [&>*:hover]:text-text">
          <span className="sr-only">Model: </span>
          <ModelLabel agent={shown}>
            {effort && <span className="font-normal @max-md:sr-only">{effortNames[effort]}</span>}
            <ChevronDown aria-hidden />
          </ModelLabel>
        </button>
      </MenuTrigger>
      <MenuContent align="start" side="top" className="min-w-56">
        <MenuLabel>Model</MenuLabel>
        <MenuRadioGroup value={model} onValueChange={(next) => onPick({ model: next, effort: effortOn(next, effort) })}>
          {choices.map((choice) => (
            <MenuRadioItem key={choice.model} value={choice.model}>
              <span className="min-w-0 wrap-anywhere">{choice.model}</span>
            </MenuRadioItem>
          ))}
        </MenuRadioGroup>
        {efforts.length > 0 && (
          <>
            <MenuSeparator />
            <MenuLabel>Effort</MenuLabel>
            <MenuRadioGroup
              value={effort ?? ""}
              onValueChange={(next) => onPick({ model, effort: effortOn(model, next) })}
            >
              <MenuRadioItem value="">Default</MenuRadioItem>
              {efforts.map((level) => (
                <MenuRadioItem key={level} value={level}>
                  {effortNames[level]}
                </MenuRadioItem>
              ))}
            </MenuRadioGroup>
          </>
        )}
        {isWorking && <MenuLabel>The run that is at work keeps its model until it pauses, waits or ends.</MenuLabel>}
      </MenuContent>
    </Menu>
  );
}
