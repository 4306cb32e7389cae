import type { ReactNode } from "react";
import { Badge, type Tone } from "@/ui/badge";
import { Table } from "@/ui/table";
import type { Outputs } from "@/ui/trpc";
import { roles } from "./roles";

export type Invitation = Outputs["people"]["invite"];
export type Row = Invitation["rows"][number];

const outcomes: Record<Row["outcome"], { label: string; tone?: Tone }> = {
  new: { label: "New", tone: "environment" },
  renewed: { label: "New link", tone: "environment" },
  pending: { label: "Already invited" },
  exists: { label: "Already here" },
  deactivated: { label: "Deactivated", tone: "waiting" },
  duplicate: { label: "Listed twice" },
  invalid: { label: "Needs a fix", tone: "wrong" },
};

export function isInvited({ outcome }: Row): boolean {
  return outcome === "new" || outcome === "renewed";
}

export function isInvalid({ outcome }: Row): boolean {
  return outcome === "invalid";
}

/** How each line was read, with the ones to mend on top. */
export function InviteRows({ label, rows }: { label: string; rows: Row[] }): ReactNode {
  const head = (
    <>
      <th className="w-13">Line</th>
      <th>Person</th>
      <th className="w-31">Outcome</th>
    </>
  );
  const numbered = [...rows.entries()].sort(([, a], [, b]) => Number(isInvalid(b)) - Number(isInvalid(a)));
  return (
    <Table label={label} head={head} className="max-h-60">
      {numbered.map(([key, row]) => (
        <tr key={key} className="align-top">
          <td className="text-text-3 tabular-nums">{row.line}</td>
          <td>
            <p className="truncate">{row.person?.email ?? row.text}</p>
            <p className={`text-meta wrap-anywhere ${row.problem ? "text-wrong" : "line-clamp-2 text-text-3"}`}>
              {noteOn(row)}
            </p>
          </td>
          <td>
            <Badge tone={outcomes[row.outcome].tone}>{outcomes[row.outcome].label}</Badge>
          </td>
        </tr>
      ))}
    </Table>
  );
}

function noteOn({ outcome, person, problem, ignored }: Row): string | undefined {
  if (!person || outcome === "duplicate") return problem;
  if (outcome === "deactivated") return "Reactivate them from the list of people.";
  const access = `${roles[person.role].label}${person.groups.length > 0 ? ` in ${person.groups.join(", ")}` : ""}`;
  if (outcome !== "new") return `Stays as is: ${access}`;
  return ignored ? `${access} · Ignored: ${ignored}` : access;
}
