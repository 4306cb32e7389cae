import type { ReactNode } from "react";
import { Badge } from "@/ui/badge";
import { formatDateTime, formatRelativeTime } from "@/ui/format";
import type { Outputs } from "@/ui/trpc";

export type Listed = Outputs["people"]["list"]["items"][number];
export type Detail = Outputs["people"]["get"];

export function isPast(moment: string): boolean {
  return new Date(moment) <= new Date();
}

export function Status({ person: { status, linkExpiresAt } }: { person: Listed }): ReactNode {
  if (status === "active") return <span className="text-text-2">Active</span>;
  if (status === "deactivated") return <Badge>Deactivated</Badge>;
  return linkExpiresAt && isPast(linkExpiresAt) ? (
    <Badge tone="wrong">Link expired</Badge>
  ) : (
    <Badge tone="waiting">Invited</Badge>
  );
}

export function Ago({ moment }: { moment: string }): ReactNode {
  return (
    <time dateTime={moment} title={formatDateTime(moment)}>
      {formatRelativeTime(moment)}
    </time>
  );
}

interface OpeningRowProps {
  name: string;
  /** Follows the name in the first cell. */
  aside?: ReactNode;
  onOpen(): void;
  children: ReactNode;
}

/** A table row that opens on a click anywhere, and by keyboard from its name. */
export function OpeningRow({ name, aside, onOpen, children }: OpeningRowProps): ReactNode {
  return (
    <tr className="relative hover:bg-subtle">
      <td>
        <div className="flex items-center gap-2">
          <button
            type="button"
            title={name}
            className="truncate font-medium after:absolute after:inset-0"
            onClick={onOpen}
          >
            {name}
          </button>
          {aside}
        </div>
      </td>
      {children}
    </tr>
  );
}

/** One of the stacked parts of a sheet or a page. */
export function Part({ title, hint, children }: { title: string; hint?: ReactNode; children?: ReactNode }): ReactNode {
  return (
    <section aria-label={title} className="flex flex-col gap-3 border-t py-5">
      <div className="flex flex-col gap-0.5">
        <h3 className="font-semibold">{title}</h3>
        {hint && <p className="text-text-3">{hint}</p>}
      </div>
      {children}
    </section>
  );
}
