import type pg from "pg";
import { z } from "zod";

export interface Setting {
  modelUrl: string;
  /** On a database of the peer's own, which holds the files. */
  pool: pg.Pool;
}

/** Runs an agent on the prompt until it answers. */
export type Agent = (prompt: string) => Promise<void>;

export const maxTokens = 16_000;

export const readFile = {
  name: "read_file",
  description: "Read a file of the workspace.",
  schema: z.object({ path: z.string() }),
};

export async function read(pool: pg.Pool, path: string): Promise<string> {
  const { rows } = await pool.query({
    name: "read",
    text: "SELECT content FROM files WHERE path = $1",
    values: [path],
  });
  return rows[0].content;
}
