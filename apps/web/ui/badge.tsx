import type { ComponentProps, ReactNode } from "react";
import { cn } from "./cn";

export const tones = {
  neutral: "bg-selected text-text-2",
  model: "bg-model-soft text-model",
  harness: "bg-harness-soft text-harness",
  environment: "bg-environment-soft text-environment",
  waiting: "bg-waiting-soft text-waiting",
  wrong: "bg-wrong-soft text-wrong",
};

export type Tone = keyof typeof tones;

export function Badge({ tone = "neutral", className, ...props }: ComponentProps<"span"> & { tone?: Tone }): ReactNode {
  return (
    <span
      className={cn(
        "inline-flex h-5 shrink-0 items-center gap-1 whitespace-nowrap rounded-sm px-1.5 font-medium text-meta tabular-nums",
        "[&_svg]:size-3 [&_svg]:shrink-0",
        tones[tone],
        className,
      )}
      {...props}
    />
  );
}
