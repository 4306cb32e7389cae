import { useCallback, useEffect, useState } from "react";
import { leaveForProvider } from "./sign-in";

interface SingleSignOn {
  leave(): Promise<void>;
  isLeaving: boolean;
  /** Undefined until it has been tried. */
  problem: string | null | undefined;
}

export function useSingleSignOn(origin: string, returnPath: string): SingleSignOn {
  const [isLeaving, setLeaving] = useState(false);
  const [problem, setProblem] = useState<string | null>();

  useEffect(() => {
    // Back from the provider's page, the browser restores this one as it was left.
    const arrive = ({ persisted }: PageTransitionEvent): void => void (persisted && setLeaving(false));
    window.addEventListener("pageshow", arrive);
    return () => window.removeEventListener("pageshow", arrive);
  }, []);

  const leave = useCallback(async () => {
    setLeaving(true);
    setProblem(null);
    const found = await leaveForProvider(origin, returnPath);
    setProblem(found);
    setLeaving(found === null);
  }, [origin, returnPath]);
  return { leave, isLeaving, problem };
}
