"use client";

import { CircleAlert, type LucideIcon, RotateCw } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "./button";
import { cn } from "./cn";
import { messageOf } from "./errors";

export function Skeleton({ className }: { className?: string }): ReactNode {
  return <div aria-hidden className={cn("h-4 rounded-sm bg-selected motion-safe:animate-pulse", className)} />;
}

/** Stands in for a list of two-line rows. */
export function ListSkeleton({ label, className }: { label: string; className?: string }): ReactNode {
  return (
    <div role="status" aria-label={label} className={cn("flex flex-col gap-5 p-4", className)}>
      {["w-3/5", "w-4/5", "w-1/2"].map((width) => (
        <div key={width} className="flex flex-col gap-2">
          <Skeleton className={cn("h-3.5", width)} />
          <Skeleton className="h-3 w-1/3" />
        </div>
      ))}
    </div>
  );
}

interface EmptyStateProps {
  icon?: LucideIcon;
  title: string;
  /** What to do next. */
  description?: ReactNode;
  action?: ReactNode;
  className?: string;
}

export function EmptyState({ icon: Icon, title, description, action, className }: EmptyStateProps): ReactNode {
  return (
    <div className={cn("flex flex-col items-center justify-center gap-1 px-6 py-10 text-center", className)}>
      {Icon && (
        <div className="mb-2 grid size-9 place-items-center rounded-lg border bg-subtle text-text-3">
          <Icon aria-hidden className="size-4" />
        </div>
      )}
      <p className="font-medium text-heading wrap-anywhere">{title}</p>
      {description && <p className="max-w-sm text-balance text-text-3 wrap-anywhere">{description}</p>}
      {action && <div className="mt-3 flex flex-wrap justify-center gap-2">{action}</div>}
    </div>
  );
}

interface ErrorStateProps {
  title?: string;
  error: unknown;
  onRetry(): void;
  className?: string;
}

export function ErrorState({ title = "This did not load", error, onRetry, className }: ErrorStateProps): ReactNode {
  const retry = (
    <Button onClick={() => onRetry()}>
      <RotateCw />
      Try again
    </Button>
  );
  return (
    <div role="alert" className={cn("grid", className)}>
      <EmptyState
        icon={CircleAlert}
        title={title}
        description={messageOf(error)}
        action={retry}
        className="[&>div>svg]:text-wrong"
      />
    </div>
  );
}
