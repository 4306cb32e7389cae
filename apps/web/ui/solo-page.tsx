import type { ReactNode } from "react";
import { Logo } from "./logo";

interface SoloPageProps {
  title: string;
  description?: ReactNode;
  /** Sits opposite the logo. */
  aside?: ReactNode;
  footer?: ReactNode;
  children?: ReactNode;
}

/** A page with one job and no top bar. */
export function SoloPage({ title, description, aside, footer, children }: SoloPageProps): ReactNode {
  return (
    <main className="min-h-dvh bg-subtle px-4 pt-8 pb-12 sm:pt-[12dvh]">
      <div className="mx-auto flex max-w-md flex-col gap-4">
        <header className="flex items-center justify-between gap-4 px-1">
          <span className="flex items-center gap-2 font-semibold text-reading">
            <Logo />
            Roundtrip
          </span>
          {aside}
        </header>
        <div className="flex flex-col gap-5 rounded-lg border bg-bg p-5 shadow-xs sm:p-7">
          <div className="flex flex-col gap-1.5">
            <h1 className="font-semibold text-title tracking-tight">{title}</h1>
            {description && <p className="text-pretty text-text-2">{description}</p>}
          </div>
          {children}
        </div>
        {footer}
      </div>
    </main>
  );
}
