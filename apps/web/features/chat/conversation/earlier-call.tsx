import type { AskView } from "@roundtrip/harness/views";
import type { ReactNode } from "react";
import { Arguments } from "./arguments";

/** The call whose unknown outcome is a reason for asking. */
export function EarlierCall({ earlier }: Pick<AskView, "earlier">): ReactNode {
  const [title, advice] = wordsFor(earlier?.happened ?? null);
  return (
    <>
      <p className="font-medium">{title}</p>
      <p className="text-meta/5 text-text-2">
        {advice} {earlier && "Its arguments were:"}
      </p>
      {earlier && <Arguments label="The earlier call's arguments" input={earlier.input} />}
    </>
  );
}

function wordsFor(happened: boolean | null): [title: string, advice: string] {
  if (happened === null) return ["An earlier call's outcome is unknown.", "If it happened, this may do it twice."];
  if (happened) return ["The earlier call was found to have happened.", "Approving may do it twice."];
  return ["The earlier call was found not to have happened.", "Approving does not repeat it."];
}
