import type { Metadata } from "next";
import type { ReactNode } from "react";

/** For a page that names itself. Next's own title could arrive later than a `PageTitle`, and would replace it. */
export const namesItself: Metadata = { title: { absolute: "" } };

/** Of several, the one that was shown last counts. */
export function PageTitle({ children }: { children: string }): ReactNode {
  return <title>{`${children} · Roundtrip`}</title>;
}
