import {
  AlignmentType,
  Document,
  ExternalHyperlink,
  HeadingLevel,
  type IParagraphOptions,
  type IRunOptions,
  LevelFormat,
  Packer,
  Paragraph,
  type ParagraphChild,
  Table,
  TableCell,
  TableRow,
  TextRun,
  WidthType,
} from "docx";
import { lexer, type MarkedToken, type Token, type Tokens } from "marked";
import { counted } from "../../text/strings";
import type { Source, Written } from "../jobs";
import { xmlText } from "./xml-text";

type Block = Paragraph | Table;

/** Where a block stands. Word counts each numbered list by itself, so `lists` has the first number of every one. */
interface Place {
  depth: number;
  lists: number[];
  style?: IParagraphOptions;
}

const { HEADING_1, HEADING_2, HEADING_3, HEADING_4, HEADING_5, HEADING_6 } = HeadingLevel;
const headings = [HEADING_1, HEADING_2, HEADING_3, HEADING_4, HEADING_5, HEADING_6];
const code = { font: "Consolas" };
// In twentieths of a point.
const indent = 500;
const textWidth = 9_000;
const levelMax = 8;

export async function writeDocx(sources: readonly Source[]): Promise<Written> {
  const markdown = xmlText(sources.map(({ text }) => text).join("\n\n"));
  const lists: number[] = [];
  const children = blocksOf(lexer(markdown, { gfm: true, breaks: true }), { depth: 0, lists });
  const document = new Document({
    creator: "",
    lastModifiedBy: "",
    styles: { default: { document: { run: { font: "Calibri", size: 22 }, paragraph: { spacing: { after: 120 } } } } },
    numbering: {
      config: lists.map((start, list) => ({
        reference: `list-${list}`,
        levels: Array.from({ length: levelMax + 1 }, (_, level) => ({
          ...{ level, start, format: LevelFormat.DECIMAL, text: `%${level + 1}.` },
          style: { paragraph: { indent: { left: indent * (level + 1), hanging: 360 } } },
        })),
      })),
    },
    sections: [{ children }],
  });
  return {
    content: await Packer.toBuffer(document),
    summary: counted(markdown.match(/[\p{L}\p{N}]\S*/gu)?.length ?? 0, "word"),
  };
}

function blocksOf(tokens: readonly Token[], place: Place): Block[] {
  return (tokens as MarkedToken[]).flatMap((token): Block | Block[] => {
    switch (token.type) {
      case "space":
      case "def":
      case "checkbox":
        return [];
      case "heading":
        return new Paragraph({ heading: headings[token.depth - 1], keepNext: true, children: runsOf(token.tokens) });
      case "hr":
        return new Paragraph({ thematicBreak: true });
      case "code":
        return new Paragraph({ ...place.style, children: linesOf(token.text, code) });
      case "blockquote":
        return blocksOf(token.tokens, { ...place, style: { indent: { left: indent * (place.depth + 1) } } });
      case "list":
        return listOf(token, place);
      case "table":
        return [tableOf(token), new Paragraph({})];
      default:
        return new Paragraph({ ...place.style, children: runsOf([token]) });
    }
  });
}

function listOf({ ordered, start, items }: Tokens.List, { depth, lists }: Place): Block[] {
  const level = Math.min(depth, levelMax);
  const mark = ordered
    ? { numbering: { reference: `list-${lists.push(Number(start)) - 1}`, level } }
    : { bullet: { level } };
  return items.flatMap(({ tokens, task, checked }) => {
    const [first, ...rest] = tokens.filter(({ type }) => type !== "checkbox");
    const isText = first?.type === "text" || first?.type === "paragraph";
    const box = task ? [new TextRun(checked ? "☑ " : "☐ ")] : [];
    const inner = { depth: depth + 1, lists, style: { indent: { left: indent * (level + 1) } } };
    return [
      new Paragraph({ ...mark, children: [...box, ...runsOf(isText ? [first] : [])] }),
      ...blocksOf(isText || !first ? rest : [first, ...rest], inner),
    ];
  });
}

function tableOf({ header, rows }: Tokens.Table): Table {
  const sides = { left: AlignmentType.LEFT, center: AlignmentType.CENTER, right: AlignmentType.RIGHT };
  const cellOf = ({ tokens, align, header: isHeading }: Tokens.TableCell): TableCell =>
    new TableCell({
      shading: isHeading ? { fill: "F2F2F2" } : undefined,
      margins: { top: 60, bottom: 60, left: 100, right: 100 },
      children: [
        new Paragraph({
          alignment: sides[align ?? "left"],
          spacing: { after: 0 },
          children: runsOf(tokens, { bold: isHeading || undefined }),
        }),
      ],
    });
  return new Table({
    width: { size: textWidth, type: WidthType.DXA },
    columnWidths: header.map(() => Math.floor(textWidth / header.length)),
    rows: [header, ...rows].map(
      (row) => new TableRow({ tableHeader: row === header || undefined, children: row.map(cellOf) }),
    ),
  });
}

/** HTML stays text, and pictures are not fetched. */
function runsOf(tokens: readonly Token[], style: IRunOptions = {}): ParagraphChild[] {
  return (tokens as MarkedToken[]).flatMap((token): ParagraphChild | ParagraphChild[] => {
    switch (token.type) {
      case "strong":
        return runsOf(token.tokens, { ...style, bold: true });
      case "em":
        return runsOf(token.tokens, { ...style, italics: true });
      case "del":
        return runsOf(token.tokens, { ...style, strike: true });
      case "codespan":
        return new TextRun({ ...style, ...code, text: token.text });
      case "br":
        return new TextRun({ break: 1 });
      case "html":
        // Markdown has no other way to break a line in a table's cell.
        return /^<br ?\/?>$/i.test(token.raw) ? new TextRun({ break: 1 }) : linesOf(token.raw, style);
      case "link":
        if (!/^(?:https?|mailto):/i.test(token.href)) return runsOf(token.tokens, style);
        return new ExternalHyperlink({
          link: token.href,
          children: runsOf(token.tokens, { ...style, style: "Hyperlink" }),
        });
      default:
        return "tokens" in token && token.tokens
          ? runsOf(token.tokens, style)
          : linesOf(unescaped("text" in token ? token.text : token.raw), style);
    }
  });
}

const entities: Record<string, string> = { amp: "&", lt: "<", gt: ">", quot: '"', nbsp: "\u00a0" };

function unescaped(text: string): string {
  return text.replace(/&(amp|lt|gt|quot|nbsp);/g, (_, name) => entities[name] ?? "");
}

function linesOf(text: string, style: IRunOptions): TextRun[] {
  return text.split("\n").map((line, index) => new TextRun({ ...style, text: line, break: index > 0 ? 1 : undefined }));
}
