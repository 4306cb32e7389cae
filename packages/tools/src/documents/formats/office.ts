import { posix } from "node:path";
import { SaxesParser } from "saxes";
import type { ZipEntry } from "./zip";

export type Attributes = Record<string, string | undefined>;

/** Names come without their prefixes, which each program chooses for itself. */
export interface Visitor {
  open?(name: string, attributes: Attributes): void;
  text?(text: string): void;
  close?(name: string): void;
}

export interface Link {
  id: string;
  /** The last word of its type, such as `worksheet`. */
  type: string;
  part: string;
}

/** A Word, Excel or PowerPoint file: XML parts in an archive, which refer to each other by links. */
export class OfficePackage {
  readonly #parts: Map<string, ZipEntry>;

  constructor(entries: readonly ZipEntry[]) {
    this.#parts = new Map(entries.map((entry) => [entry.name.replace(/^\//, "").toLowerCase(), entry]));
  }

  has(part: string): boolean {
    return this.#parts.has(part.toLowerCase());
  }

  async walk(part: string, visitor: Visitor): Promise<void> {
    const entry = this.#parts.get(part.toLowerCase());
    if (!entry) throw new Error(`${part} is missing`);
    const parser = new SaxesParser({ position: false, xmlns: false } as const);
    parser.on("opentag", ({ name, attributes }) => visitor.open?.(localName(name), attributes));
    parser.on("closetag", ({ name }) => visitor.close?.(localName(name)));
    parser.on("text", (text) => visitor.text?.(text));
    parser.on("cdata", (text) => visitor.text?.(text));
    const decoder = new TextDecoder();
    for await (const chunk of entry.chunks()) parser.write(decoder.decode(chunk, { stream: true }));
    parser.close();
  }

  /** The package's own links are those of the part `""`. */
  async linksOf(part: string): Promise<Link[]> {
    const folder = posix.dirname(part);
    const list = posix.join(folder, "_rels", `${posix.basename(part)}.rels`);
    const links: Link[] = [];
    if (!this.has(list)) return links;
    await this.walk(list, {
      open(name, { Id = "", Type = "", Target = "" }) {
        const target = Target.startsWith("/") ? Target.slice(1) : posix.join(folder, Target);
        if (name === "Relationship") links.push({ id: Id, type: posix.basename(Type), part: target });
      },
    });
    return links;
  }

  /** The text of a part's paragraphs, a line each, and of its tables, a line for each row. */
  async linesOf(part: string, visitor: Pick<Visitor, "open"> = {}): Promise<string> {
    let text = "";
    let [isText, isGenerated, inCell, unseen] = [false, false, 0, 0];
    await this.walk(part, {
      open(name, attributes) {
        visitor.open?.(name, attributes);
        isText = name === "t";
        // The same content again, for older programs.
        if (name === "Fallback") unseen += 1;
        if (name === "fld") isGenerated = attributes.type === "slidenum";
        if (name === "tc") inCell += 1;
        if (name === "tr") text += "| ";
        if (name === "br") text += inCell ? " " : "\n";
        if (name === "tab" && !text.endsWith("\n") && text) text += "\t";
        if (name === "pic") text += "[picture]\n";
        if (name === "chart") text += "[chart]\n";
      },
      text(piece) {
        if (isText && !isGenerated && unseen === 0) text += piece;
      },
      close(name) {
        isText = false;
        if (name === "Fallback") unseen -= 1;
        if (name === "fld") isGenerated = false;
        if (name === "tc") inCell -= 1;
        text += { p: inCell ? " " : "\n", tc: "| ", tr: "\n" }[name] ?? "";
      },
    });
    return text
      .replace(/ +$/gm, "")
      .replace(/\n{2,}/g, "\n")
      .trim();
  }
}

/** The id by which an element names one of its part's links. */
export function linkIdIn(attributes: Attributes): string | undefined {
  return Object.entries(attributes).find(([name]) => name.endsWith(":id"))?.[1];
}

function localName(name: string): string {
  return name.slice(name.indexOf(":") + 1);
}
