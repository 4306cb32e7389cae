import { isUtf8 } from "node:buffer";
import { decodeText } from "@roundtrip/tools";
import {
  type Document,
  type ErrorCode,
  isAlias,
  isMap,
  isNode,
  isScalar,
  isSeq,
  LineCounter,
  parseDocument,
  type Scalar,
  visit,
} from "yaml";
import { limits } from "../limits";
import { ServiceError } from "../platform/errors";
import { figure, type Path } from "./fields";
import { type Located, type Remark, refusal } from "./remarks";

/** A parsed config file. Every scalar in `value` is null or the text as written: `007` is not 7, nor `true` a boolean. */
export interface Source {
  value: unknown;
  /** The same with YAML's own numbers and booleans, for free-form parts where no schema says what belongs. */
  typed: unknown;
  warnings: Located[];
  locate(remark: Remark): Located;
}

const quoteIt = "If it is part of a value, put the value in quotes.";

/** The parser's own messages quote the file, which may hold secrets, so they are never shown. */
const syntaxAdvice: Partial<Record<ErrorCode, string>> = {
  BAD_DQ_ESCAPE: "A backslash in double quotes starts an escape. Double it, or use single quotes.",
  BAD_INDENT: "The indentation is uneven, or a bracket is still open. Line up the entries, and close each [ and {.",
  BAD_SCALAR_START: "A value cannot start with this character. Put the value in quotes.",
  BLOCK_AS_IMPLICIT_KEY: `A colon and a space start a new key. ${quoteIt} Otherwise check the indentation.`,
  DUPLICATE_KEY: "This key is given twice in one place. Keep one, or start a new entry with a dash.",
  MISSING_CHAR: "A closing quote or bracket, a comma, a colon or a dash is missing. Add it, or check the indentation.",
  MULTIPLE_DOCS: "A second YAML document starts here. Remove the --- and merge the two.",
  TAB_AS_INDENT: "YAML cannot be indented with tabs. Use spaces.",
  TAG_RESOLVE_FAILED: `An exclamation mark starts a YAML tag. ${quoteIt}`,
};
const generalAdvice =
  "This is not valid YAML. Check the indentation, and put quotes around a value that holds punctuation or a variable.";
const guessedEncoding =
  "The file is not UTF-8, so its encoding was guessed and letters may be misread. Save it as UTF-8 to be sure.";

export function parseSource(bytes: Uint8Array): Source {
  const text = decode(bytes);
  const lineCounter = new LineCounter();
  const document = parseDocument(text, { lineCounter, merge: true, prettyErrors: false, logLevel: "error" });
  const lineAt = (offset = 0): number => lineCounter.linePos(offset).line;

  // Only the first, because those after it are mostly its echoes.
  const [fault] = [...document.errors, ...document.warnings];
  if (fault) {
    const line = lineAt(fault.pos[0]);
    throw refusal([{ line, message: adviceFor(fault.code, text.split("\n")[line - 1] ?? "") }]);
  }

  const anchors = new Set<string | undefined>();
  visit(document, {
    Node(place, node) {
      if (isAlias(node) && !anchors.has(node.source)) {
        const message = `An asterisk refers to a YAML anchor, and there is none of this name. ${quoteIt}`;
        throw refusal([{ line: lineAt(node.range?.[0]), message }]);
      }
      anchors.add(node.anchor);
      if (place === "key" && isScalar(node)) keepAsText(node);
    },
  });
  const typed = expand(document);
  visit(document, {
    Scalar(_, node) {
      // Only a null that is spelled out stays null.
      if (!(node.value === null && node.source)) keepAsText(node);
    },
  });

  // YAML in UTF-16 always holds zero bytes. Anything else that is not UTF-8 was read by a guess.
  const isGuessed = !isUtf8(bytes) && !bytes.includes(0);
  return {
    value: expand(document),
    typed,
    warnings: isGuessed ? [{ line: lineAt(text.search(/\P{ASCII}/u)), message: guessedEncoding }] : [],
    locate: ({ path, message }) => ({ line: lineAt(offsetOf(document.contents, path)), message }),
  };
}

function keepAsText(scalar: Scalar): void {
  // A merge key's value is a symbol.
  if (typeof scalar.value !== "symbol") scalar.value = scalar.source;
}

/** Two accidents of pasting come first, because the parser's code says nothing about them. */
function adviceFor(code: ErrorCode, line: string): string {
  if (line.startsWith("```")) return "This is a Markdown fence, not YAML. Remove it, and the one that closes it.";
  if (line.includes("\u00a0")) return "This line holds a no-break space. Replace it with an ordinary space.";
  return syntaxAdvice[code] ?? generalAdvice;
}

function decode(bytes: Uint8Array): string {
  if (bytes.length > limits.configBytesMax) {
    const limit = `A config file can have at most ${figure(limits.configBytesMax)} bytes.`;
    throw new ServiceError("too_large", `${limit} Split it, and apply each part.`);
  }
  const text = decodeText(bytes);
  if (text === null) {
    throw new ServiceError("invalid_input", "The config file is not text, or holds a NUL. Save it as UTF-8 YAML.");
  }
  return text.replace(/\r\n?/g, "\n");
}

function expand(document: Document): unknown {
  try {
    // The parser counts the anchor itself as a use.
    return document.toJS({ maxAliasCount: limits.configAliasesMax + 1 });
  } catch {
    const rule = `An anchor can be used at most ${figure(limits.configAliasesMax)} times, and << merges only maps.`;
    throw new ServiceError("invalid_input", `The file's YAML aliases cannot be expanded. ${rule}`);
  }
}

/** Where the key or item at `path` starts, or else the nearest thing around it that the file does have. */
function offsetOf(node: unknown, [step, ...rest]: Path): number | undefined {
  if (isSeq(node) && step !== undefined) {
    const item = node.items[Number(step)];
    return isNode(item) ? (offsetOf(item, rest) ?? item.range?.[0]) : undefined;
  }
  const pair = isMap(node) ? node.items.find(({ key }) => isScalar(key) && key.value === step) : undefined;
  return pair && isNode(pair.key) ? (offsetOf(pair.value, rest) ?? pair.key.range?.[0]) : undefined;
}
