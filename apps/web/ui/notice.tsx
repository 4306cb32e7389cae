import { CircleAlert, Info } from "lucide-react";
import type { ReactNode } from "react";
import { type Tone, tones } from "./badge";
import { cn } from "./cn";

interface NoticeProps {
  tone?: Tone;
  action?: ReactNode;
  className?: string;
  children: ReactNode;
}

/** A message that stays in the page, beside what it is about. */
export function Notice({ tone = "neutral", action, className, children }: NoticeProps): ReactNode {
  const Icon = tone === "wrong" ? CircleAlert : Info;
  return (
    <div
      role={tone === "wrong" ? "alert" : "status"}
      className={cn("flex flex-wrap items-center gap-x-3 gap-y-2 rounded-md px-3 py-2", tones[tone], className)}
    >
      <div className="flex min-w-0 grow basis-56 gap-2">
        <Icon aria-hidden className="mt-0.75 size-3.5 shrink-0" />
        <div className="min-w-0 wrap-anywhere">{children}</div>
      </div>
      {action && <div className="flex flex-wrap gap-2">{action}</div>}
    </div>
  );
}
