import { z } from "zod";
import { limits } from "../limits";
import { ServiceError } from "../platform/errors";

// A backup is gzip of these parts. Each is a line of JSON: the head, then each table, and at the end `null`. A table's line
// is followed by its rows as Postgres's COPY writes them, cut into chunks: a line with a length, and that many bytes.
// The length 0 ends the table.

export const backupFormat = { format: "roundtrip-backup", version: 1 } as const;

export const Head = z.object({
  format: z.literal(backupFormat.format),
  version: z.int(),
  madeAt: z.iso.datetime(),
  migrations: z.array(z.object({ name: z.string(), checksum: z.string(), finished: z.boolean() })),
});
export type Head = z.output<typeof Head>;

export const Table = z.object({ table: z.string(), columns: z.array(z.string()).min(1) });
export type Table = z.output<typeof Table>;

export function lineOf(value: Head | Table | number | null): string {
  return `${JSON.stringify(value)}\n`;
}

export async function* chunked(rows: AsyncIterable<Buffer>): AsyncGenerator<string | Buffer> {
  for await (const chunk of rows) if (chunk.length > 0) yield* [lineOf(chunk.length), chunk];
  yield lineOf(0);
}

export function damaged(): ServiceError {
  return new ServiceError(
    "invalid_input",
    "This is not a whole backup: it is cut short, damaged or another kind of file.",
  );
}

/** Reads the parts from unzipped bytes, holding no more than a line or a piece of a chunk. */
export class PartReader {
  private unread: Buffer = Buffer.alloc(0);

  constructor(private readonly source: AsyncIterator<Buffer>) {}

  async line<Value>(schema: z.ZodType<Value>): Promise<Value> {
    while (!this.unread.includes("\n")) {
      if (this.unread.length > limits.backupLineBytesMax) throw damaged();
      this.unread = Buffer.concat([this.unread, await this.more()]);
    }
    const text = this.take(this.unread.indexOf("\n") + 1).toString();
    try {
      return schema.parse(JSON.parse(text));
    } catch {
      throw damaged();
    }
  }

  async *rows(): AsyncGenerator<Buffer> {
    const length = (): Promise<number> => this.line(Length);
    for (let left = await length(); left > 0; left ||= await length()) {
      if (this.unread.length === 0) this.unread = await this.more();
      const piece = this.take(left);
      left -= piece.length;
      yield piece;
    }
  }

  /** Only at the end does gzip check its sum. */
  async end(): Promise<void> {
    if (this.unread.length > 0 || !(await this.source.next()).done) throw damaged();
  }

  private take(bytesMax: number): Buffer {
    const taken = this.unread.subarray(0, bytesMax);
    this.unread = this.unread.subarray(taken.length);
    return taken;
  }

  private async more(): Promise<Buffer> {
    const next = await this.source.next();
    if (next.done) throw damaged();
    return next.value;
  }
}

const Length = z.int().nonnegative();
