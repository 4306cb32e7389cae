/** In points, from the page's lower left corner. */
export interface Word {
  text: string;
  left: number;
  right: number;
  middle: number;
  height: number;
}

/** A gap wider than this many times the letters' height parts two cells. */
const cellGap = 0.8;
/** Two cells of more characters than this, side by side, are columns of prose. */
const proseChars = 30;
const columnsMax = 400;

/**
 * The page with each cell where it stands, so that an amount stays under its heading when the cells before it are empty.
 * Undefined for a page without a table: running text reads better in the order in which it was set.
 */
export function asLaidOut(words: readonly Word[]): string | undefined {
  const rows = rowsOf(words).map(cellsOf);
  const split = rows.filter((cells) => cells.length > 1);
  const prose = split.filter((cells) => cells.filter(({ text }) => text.length > proseChars).length > 1);
  if (split.length < 2 || prose.length > split.length / 2) return undefined;

  const margin = words.reduce((least, { left }) => Math.min(least, left), Number.POSITIVE_INFINITY);
  const widths = words.map(({ text, left, right }) => (right - left) / text.length).sort((a, b) => a - b);
  // On the narrow side, so that a long cell seldom pushes the next one out of its column.
  const charWidth = Math.max(1, 0.85 * (widths[widths.length >> 1] ?? 0));
  const place = (line: string, { text, left }: Word): string =>
    (line && `${line}  `).padEnd(Math.min(columnsMax, Math.round((left - margin) / charWidth))) + text;
  return rows.map((cells) => cells.reduce(place, "")).join("\n");
}

function rowsOf(words: readonly Word[]): Word[][] {
  const rows: Word[][] = [];
  for (const word of words.toSorted((a, b) => b.middle - a.middle)) {
    const [first] = rows.at(-1) ?? [];
    if (first && first.middle - word.middle < Math.min(first.height, word.height) / 2) rows.at(-1)?.push(word);
    else rows.push([word]);
  }
  return rows;
}

function cellsOf(row: readonly Word[]): Word[] {
  const cells: Word[] = [];
  for (const word of row.toSorted((a, b) => a.left - b.left)) {
    const cell = cells.at(-1);
    if (cell && word.left - cell.right < cellGap * word.height)
      Object.assign(cell, { text: `${cell.text} ${word.text}`, right: word.right });
    else cells.push({ ...word });
  }
  return cells;
}
