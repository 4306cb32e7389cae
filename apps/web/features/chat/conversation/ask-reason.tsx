import type { Verdict } from "@roundtrip/harness/journal";
import type { AskView } from "@roundtrip/harness/views";
import type { ReactNode } from "react";
import { Arguments } from "./arguments";

/** Why a call needs approval: a rule, an earlier call whose outcome is unknown, or both. */
export function AskReason({ verdict, ask }: { verdict: Verdict | null; ask: AskView }): ReactNode {
  return (
    <>
      {ask.asked.unknownCallId !== undefined && <EarlierCall earlier={ask.earlier} />}
      {verdict?.rule && (
        <>
          <p className="font-medium not-first:mt-2">{verdict.reason || "A rule asks for approval first."}</p>
          <p className="text-meta/5 text-text-3">
            Rule <span className="text-text-2">{verdict.rule.name}</span>, version {verdict.rule.version}
          </p>
        </>
      )}
    </>
  );
}

function EarlierCall({ earlier }: Pick<AskView, "earlier">): ReactNode {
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
  if (happened) return ["You found that the earlier call happened.", "Approving may do it twice."];
  return ["You found that the earlier call did not happen.", "Approving does not repeat it."];
}
