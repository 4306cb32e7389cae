import type { Attributes, OfficePackage } from "./office";

interface Level {
  start: number;
  format: string;
  /** Such as `%1.%2`. */
  pattern: string;
}

/** The lists that share one count on together. */
interface Scheme {
  levels: Level[];
  counts: (number | undefined)[];
}

interface List {
  scheme?: Scheme;
  /** By level. Each holds once, when the list is first met. */
  restarts: Map<number, number>;
}

type Place = { list: List; level: number };

const levelsMax = 9;

/**
 * Word stores no clause numbers, only the rules for counting. This gives the labels, such as `3.` and `(a)`, of the
 * paragraphs with each text, in their order.
 */
export async function labelsByText(office: OfficePackage, main: string, part: string): Promise<Map<string, string[]>> {
  const { lists, styles } = await readNumbering(office, part);
  const labels = new Map<string, string[]>();
  const open: { text: string; style?: string; id?: string; level?: number }[] = [];
  let [inside, skipped] = ["", 0];
  // Formatting from before a tracked change, and the first of two forms of a text box.
  const isSkipped = (name: string): boolean => name === "pPrChange" || name === "Choice";
  await office.walk(main, {
    open(name, attributes) {
      inside = name;
      if (isSkipped(name)) skipped++;
      if (name === "p" && !skipped) open.push({ text: "" });
      const paragraph = open.at(-1);
      if (!paragraph || skipped) return;
      if (name === "pStyle") paragraph.style = attribute(attributes, "val");
      if (name === "numId") paragraph.id = attribute(attributes, "val");
      if (name === "ilvl") paragraph.level = levelIn(attributes, "val");
    },
    text(text) {
      const paragraph = open.at(-1);
      if (paragraph && inside === "t" && !skipped) paragraph.text += text;
    },
    close(name) {
      inside = "";
      if (isSkipped(name)) skipped--;
      const paragraph = name === "p" && !skipped && open.pop();
      if (!paragraph) return;
      const { text, style = "", id, level = 0 } = paragraph;
      const list = id === undefined ? undefined : lists.get(id);
      const place = id === undefined ? styles.get(style) : list && { list, level };
      const label = place && nextLabel(place);
      if (label)
        labels
          .set(text, labels.get(text) ?? [])
          .get(text)
          ?.push(label);
    },
  });
  return labels;
}

async function readNumbering(
  office: OfficePackage,
  part: string,
): Promise<{ lists: Map<string, List>; styles: Map<string, Place> }> {
  const [schemes, lists, styles] = [new Map<string, Scheme>(), new Map<string, List>(), new Map<string, Place>()];
  let scheme: Scheme | undefined;
  let list: List | undefined;
  let index = 0;
  await office.walk(part, {
    open(name, attributes) {
      const value = attribute(attributes, "val") ?? "";
      if (name === "abstractNum") {
        scheme = { levels: [], counts: [] };
        schemes.set(attribute(attributes, "abstractNumId") ?? "", scheme);
      }
      if (name === "num") {
        [scheme, list] = [undefined, { restarts: new Map() }];
        lists.set(attribute(attributes, "numId") ?? "", list);
      }
      if (name === "lvl" || name === "lvlOverride") index = levelIn(attributes, "ilvl");
      if (list && name === "abstractNumId") list.scheme = schemes.get(value);
      if (name === "startOverride") list?.restarts.set(index, Number(value));
      if (scheme && name === "lvl") scheme.levels[index] = { start: 1, format: "decimal", pattern: "" };
      const level = scheme?.levels[index];
      if (!level) return;
      if (name === "start") level.start = Number(value);
      if (name === "numFmt") level.format = value;
      if (name === "lvlText") level.pattern = value;
      if (name === "pStyle") styles.set(value, { list: { scheme, restarts: new Map() }, level: index });
    },
  });
  return { lists, styles };
}

function nextLabel({ list: { scheme, restarts }, level }: Place): string | undefined {
  const own = scheme?.levels[level];
  if (!scheme || !own) return undefined;
  const { levels, counts } = scheme;
  counts[level] = restarts.get(level) ?? (counts[level] ?? own.start - 1) + 1;
  counts.length = level + 1;
  restarts.delete(level);
  if (own.format === "bullet") return undefined;
  return own.pattern.replace(/%(\d)/g, (_, digit) => {
    const { start = 1, format = "" } = levels[digit - 1] ?? {};
    return spelled(counts[digit - 1] ?? start, format);
  });
}

const numerals = Object.entries({
  m: 1000,
  cm: 900,
  d: 500,
  cd: 400,
  c: 100,
  xc: 90,
  l: 50,
  xl: 40,
  x: 10,
  ix: 9,
  v: 5,
  iv: 4,
  i: 1,
});

function spelled(count: number, format: string): string {
  if (format === "none") return "";
  if (!/Letter|Roman/.test(format) || !(count >= 1 && count < 4_000))
    return String(count).padStart(format === "decimalZero" ? 2 : 1, "0");
  let text = "";
  if (format.endsWith("Letter")) text = String.fromCharCode(97 + ((count - 1) % 26)).repeat(Math.ceil(count / 26));
  else {
    let rest = count;
    for (const [numeral, value] of numerals)
      [text, rest] = [text + numeral.repeat(Math.floor(rest / value)), rest % value];
  }
  return format.startsWith("upper") ? text.toUpperCase() : text;
}

function attribute(attributes: Attributes, name: string): string | undefined {
  return Object.entries(attributes).find(([key]) => key === name || key.endsWith(`:${name}`))?.[1];
}

function levelIn(attributes: Attributes, name: string): number {
  return Math.min(levelsMax - 1, Math.max(0, Number.parseInt(attribute(attributes, name) ?? "", 10) || 0));
}
