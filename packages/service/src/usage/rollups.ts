/** Parts of a WITH clause, each named, that add the rows of `charges` (a table or a query's name) to the Usage tables. */
export function rollupsSql(_charges: string): string[] {
  return [];
}
