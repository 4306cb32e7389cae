import mammoth from "mammoth";
import type { Part } from "../document";
import { markdownOf } from "./html";
import { labelsByText } from "./numbering";
import type { OfficePackage } from "./office";

/** As much of mammoth's model of a document as is used here. */
interface Node {
  type: string;
  value?: string;
  children?: Node[];
  numbering?: { isOrdered: boolean } | null;
}

/** The text with tracked changes accepted, then footnotes and comments, between the page headers and footers. */
export async function readDocx(office: OfficePackage, main: string, bytes: Uint8Array): Promise<Part[]> {
  const links = await office.linksOf(main);
  const numbering = links.find(({ type, part }) => type === "numbering" && office.has(part));
  const labels = numbering ? await labelsByText(office, main, numbering.part) : new Map();
  const { value } = await mammoth.convertToHtml(
    { buffer: Buffer.from(bytes) },
    {
      styleMap: ["comment-reference => sup", "p[style-name='Title'] => h1:fresh"],
      transformDocument: (document) => withLabels(document, labels),
      includeEmbeddedStyleMap: false,
      convertImage: mammoth.images.imgElement(async () => ({ src: "" })),
    },
  );

  // Letters and invoices keep their sender, number and bank account there.
  async function margins(type: string, label: string): Promise<string[]> {
    const texts = await Promise.all(links.filter((link) => link.type === type).map(({ part }) => office.linesOf(part)));
    return [...new Set(texts)].filter(Boolean).map((text) => `${label}: ${text}`);
  }
  const blocks = [
    ...(await margins("header", "Page header")),
    markdownOf(value),
    ...(await margins("footer", "Page footer")),
  ];
  return [{ kind: "body", name: "", text: blocks.filter(Boolean).join("\n\n") }];
}

/** A numbered paragraph gets its label as text. As an item of a list, it would count from 1 after every interruption. */
function withLabels(node: Node, labels: Map<string, string[]>): Node {
  const label = node.numbering?.isOrdered && labels.get(textOf(node))?.shift();
  const children = node.children?.map((child) => withLabels(child, labels));
  if (!label) return children ? { ...node, children } : node;
  return { ...node, numbering: null, children: [{ type: "text", value: `${label} ` }, ...(children ?? [])] };
}

function textOf({ type, value = "", children = [] }: Node): string {
  return type === "text" ? value : children.map(textOf).join("");
}
