"use client";

import type { SignInMethods } from "@roundtrip/service";
import { KeyRound } from "lucide-react";
import { type ReactNode, useEffect } from "react";
import { Button } from "@/ui/button";
import { Notice } from "@/ui/notice";
import { signInPath } from "@/ui/paths";
import { SoloPage } from "@/ui/solo-page";
import { useHydrated } from "@/ui/use-hydrated";
import { PasswordForm } from "./password-form";
import { useSingleSignOn } from "./use-single-sign-on";

interface SignInScreenProps {
  methods: SignInMethods;
  returnPath: string;
  /** Why single sign-on has just sent this person back. */
  refusal?: string;
  /** Whose sign-in this browser still holds, after a refusal. */
  signedInAs?: string;
}

export function SignInScreen({ methods, returnPath, refusal, signedInAs }: SignInScreenProps): ReactNode {
  const { passwords, singleSignOn } = methods;
  const footer = (
    <p className="px-1 text-center text-meta text-text-3 wrap-anywhere">
      {signedInAs ? (
        <>
          You are still signed in as {signedInAs}.{" "}
          <a href={returnPath} className="text-text underline">
            Go back
          </a>
        </>
      ) : (
        `No account${passwords ? ", or a lost password" : ""}? Ask your admin.`
      )}
    </p>
  );
  return (
    <SoloPage title="Sign in" footer={footer}>
      {singleSignOn ? (
        <ProviderButton {...singleSignOn} returnPath={returnPath} refusal={refusal} />
      ) : (
        refusal && <Notice tone="wrong">{refusal}</Notice>
      )}
      {singleSignOn && passwords && (
        <p className="flex items-center gap-3 text-meta text-text-3 before:flex-1 before:border-t after:flex-1 after:border-t">
          or with a password
        </p>
      )}
      {passwords && <PasswordForm returnPath={returnPath} isOnlyWay={!singleSignOn} />}
    </SoloPage>
  );
}

interface ProviderButtonProps extends Pick<SignInScreenProps, "returnPath" | "refusal"> {
  label: string;
  origin: string;
}

function ProviderButton({ label, origin, returnPath, refusal }: ProviderButtonProps): ReactNode {
  const hydrated = useHydrated();
  const { leave, isLeaving, problem = refusal } = useSingleSignOn(origin, returnPath);

  useEffect(() => {
    if (!new URLSearchParams(window.location.search).has("sso")) return;
    // Or Back from the provider would lead straight there again.
    window.history.replaceState(null, "", signInPath(returnPath));
    if (window.location.origin === origin) void leave();
  }, [leave, origin, returnPath]);

  return (
    <>
      {problem && <Notice tone="wrong">{problem}</Notice>}
      <Button variant="primary" size="lg" disabled={!hydrated} loading={isLeaving} onClick={leave}>
        <KeyRound />
        <span className="truncate">{label}</span>
      </Button>
    </>
  );
}
