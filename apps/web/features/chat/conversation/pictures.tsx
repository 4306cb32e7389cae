import type { ReactNode } from "react";

/** The pictures of a tool's result, by their hashes. */
export function Pictures({ runId, hashes }: { runId: string; hashes: readonly string[] }): ReactNode {
  return (
    <div className="flex flex-wrap items-start gap-2">
      {hashes.map((sha256, index) => (
        <img
          key={index}
          src={`/api/v1/runs/${runId}/images/${sha256}`}
          alt={`Number ${index + 1} of what the model was shown`}
          className="max-h-72 max-w-full rounded-md border bg-white"
        />
      ))}
    </div>
  );
}
