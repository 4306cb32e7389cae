import type { ReactNode } from "react";

export function Logo(): ReactNode {
  return (
    <svg aria-hidden viewBox="5 5 22 22" className="size-4.5 shrink-0 fill-none stroke-2 stroke-current">
      <path
        d="M9 17v-4a3 3 0 0 1 3-3h11m-3-3 3 3-3 3m3 2v4a3 3 0 0 1-3 3H9m3 3-3-3 3-3"
        strokeLinecap="round"
        strokeLinejoin="round"
      />
    </svg>
  );
}
