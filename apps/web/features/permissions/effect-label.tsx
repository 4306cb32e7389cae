import type { Effect } from "@roundtrip/harness/policy";
import { Ban, Check, Hand } from "lucide-react";
import type { ReactNode } from "react";
import { cn } from "@/ui/cn";

const looks = {
  allow: { Icon: Check, label: "Allow", colour: "text-text-2" },
  ask: { Icon: Hand, label: "Ask", colour: "text-waiting" },
  deny: { Icon: Ban, label: "Deny", colour: "text-wrong" },
};

export const effects = ["allow", "ask", "deny"] as const;

export function EffectLabel({ effect, className }: { effect: Effect; className?: string }): ReactNode {
  const { Icon, label, colour } = looks[effect];
  return (
    <span className={cn("inline-flex shrink-0 items-center gap-1.5 font-medium", colour, className)}>
      <Icon aria-hidden className="size-3.5 shrink-0" />
      {label}
    </span>
  );
}
