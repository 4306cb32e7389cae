import type { listRuns } from "@roundtrip/service";
import { Api, type ResultOf, segment } from "../client/api";
import { dollars, oneLine, print, printJson, remark } from "../client/terminal";
import type { Context } from "../context";
import { Failure } from "../failure";

type ListedRun = ResultOf<typeof listRuns>["items"][number];

export interface RunsOptions extends Partial<Record<"status" | "agent" | "person" | "search", string>> {
  limit: string;
  json: boolean;
}

const promptChars = 60;

export async function runs({ config, signal }: Context, { limit, json, ...filter }: RunsOptions): Promise<void> {
  if (!/^[1-9]\d*$/.test(limit)) throw new Failure("--limit must be a whole number from 1.");
  const listed: ListedRun[] = [];
  for await (const run of new Api(config).list<ListedRun>("/runs", filter, signal)) {
    if (listed.push(run) >= Number(limit)) break;
  }
  if (json) return printJson(listed);
  if (listed.length === 0) return remark("There are no such runs.");

  const head = ["RUN", "STARTED (UTC)", "STATUS", "AGENT", "PERSON", "REQUESTS", "COST", "PROMPT"];
  const rows = [head, ...listed.map(cellsOf)];
  const widths = head.map((_, column) => rows.reduce((width, row) => Math.max(width, row[column]?.length ?? 0), 0));
  for (const row of rows)
    print(
      `${row
        .map((cell, column) => cell.padEnd(widths[column] ?? 0))
        .join("  ")
        .trimEnd()}\n`,
    );
}

function cellsOf({
  id,
  createdAt,
  status,
  agent,
  person,
  requestCount,
  costMicroUsd,
  prompt,
  title,
}: ListedRun): string[] {
  const start = [...(prompt || title || "")].slice(0, promptChars).join("");
  const started = createdAt.slice(0, 16).replace("T", " ");
  return [id, started, status, agent, person, `${requestCount}`, dollars(costMicroUsd), start].map(oneLine);
}

/** With nothing added, not even a line break, so that the output has the request's hash. */
export async function request(
  { config, signal }: Context,
  runId: string,
  n: string,
  { reply }: { reply: boolean },
): Promise<void> {
  if (!/^[1-9]\d*$/.test(n)) throw new Failure("A request's number is a whole number from 1.");
  const response = await new Api(config).send(
    "GET",
    `/runs/${segment(runId)}/requests/${n}/${reply ? "reply" : "body"}`,
    { signal },
  );
  const bytes = Buffer.from(await response.arrayBuffer());
  if (process.stdout.isTTY) print(`${bytes}\n`);
  else process.stdout.write(bytes);
}
