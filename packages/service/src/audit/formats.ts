import { csv, type Format } from "../platform/export";
import { AuditEntry } from "./entries";

export const formats: Record<"csv" | "jsonl", Format<AuditEntry>> = {
  csv: csv(Object.keys(AuditEntry.shape)),
  jsonl: {
    mediaType: "application/jsonl; charset=utf-8",
    head: "",
    write: (entries) => entries.map((entry) => `${JSON.stringify(entry)}\n`).join(""),
  },
};
