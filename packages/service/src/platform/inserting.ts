import { limits } from "../limits";

interface Table<Row> {
  createMany(args: { data: Row[]; skipDuplicates?: boolean }): PromiseLike<unknown>;
}

/** For rows without a small bound. Prisma prepares all that it is given in one go, and the process serves nobody meanwhile. */
export async function insertAll<Row>(
  table: Table<NoInfer<Row>>,
  rows: Row[],
  { skipDuplicates = false } = {},
): Promise<void> {
  for (let from = 0; from < rows.length; from += limits.insertedRowsAtOnceMax) {
    await table.createMany({ data: rows.slice(from, from + limits.insertedRowsAtOnceMax), skipDuplicates });
  }
}
