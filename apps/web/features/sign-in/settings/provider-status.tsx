import type { ReactNode } from "react";
import { Button } from "@/ui/button";
import { formatRelativeTime } from "@/ui/format";
import { Notice } from "@/ui/notice";
import { useSingleSignOn } from "../use-single-sign-on";
import type { Settings } from "./values";

/** How the saved settings have fared. */
export function ProviderStatus({ settings, isDirty }: { settings: Settings; isDirty: boolean }): ReactNode {
  const { redirectUri, linked, failure, warnings } = settings;
  const { leave, isLeaving, problem } = useSingleSignOn(new URL(redirectUri).origin, "/admin/sign-in");
  const [latest] = linked;
  const action = (
    <Button size="sm" disabled={isDirty} loading={isLeaving} onClick={leave}>
      Try signing in
    </Button>
  );
  return (
    <div className="flex flex-col gap-2">
      <Notice tone={latest ? "environment" : "neutral"} action={action}>
        {latest
          ? `Single sign-on last let in ${latest.email}, ${formatRelativeTime(latest.signedInAt)}.`
          : "Nobody has signed in through this provider yet. Try it yourself."}
      </Notice>
      {problem && <Notice tone="wrong">{problem}</Notice>}
      {failure && (
        <Notice tone={latest && latest.signedInAt > failure.at ? "neutral" : "wrong"}>
          Last refusal, {formatRelativeTime(failure.at)}: {failure.message}
        </Notice>
      )}
      {warnings.map((warning) => (
        <Notice key={warning} tone="waiting">
          {warning}
        </Notice>
      ))}
    </div>
  );
}
