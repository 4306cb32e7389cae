import type { ReactNode } from "react";

export function Section(props: { title: string; controls?: ReactNode; children: ReactNode }): ReactNode {
  return (
    <section aria-label={props.title} className="flex min-w-0 flex-col gap-2">
      <header className="flex min-h-7 flex-wrap items-center gap-2">
        <h2 className="mr-auto font-semibold text-heading">{props.title}</h2>
        {props.controls && <div className="flex flex-wrap items-center gap-2 max-sm:grow">{props.controls}</div>}
      </header>
      {props.children}
    </section>
  );
}
