import { setImmediate as nextTurn } from "node:timers/promises";
import {
  Composer,
  type CST,
  isAlias,
  isMap,
  isNode,
  isScalar,
  isSeq,
  Lexer,
  LineCounter,
  Parser,
  type YAMLMap,
} from "yaml";
import { limits } from "../../limits";
import { labelOf, mapOf, type Outcome, refused, textOf } from "./values";

const tooDeep = "The document is nested too deeply to be read.";

/** Parses a slice in each turn of the event loop, since a large document takes seconds. */
export async function parseYaml(source: string): Promise<Outcome<unknown>> {
  if (source.length > limits.openApi.yamlCharsMax) {
    return refused(
      `A document of over ${limits.openApi.yamlCharsMax / 1024 ** 2} MB must be valid JSON, and this is not.`,
    );
  }
  const text = source.replace(/\r\n?/g, "\n");
  const lines = new LineCounter();
  lines.addNewLine(0);
  try {
    const tokens = await tokensOf(text, new Parser(lines.addNewLine));
    // Checking that keys are unique takes quadratic time. The last one counts, as in JSON.
    const [document] = new Composer({ uniqueKeys: false }).compose(tokens, true, text.length);
    const [error] = document?.errors ?? [];
    if (error?.code === "RESOURCE_EXHAUSTION") return refused(tooDeep);
    if (error) {
      return refused(
        `This is not valid JSON or YAML. Line ${lines.linePos(error.pos[0]).line}: ${labelOf(error.message)}.`,
      );
    }
    await nextTurn();
    return plainValueOf(document?.contents);
  } catch (error) {
    if (error instanceof RangeError) return refused(tooDeep);
    throw error;
  }
}

async function tokensOf(text: string, parser: Parser): Promise<CST.Token[]> {
  const tokens: CST.Token[] = [];
  let pauseAt = limits.openApi.yamlSliceChars;
  for (const lexeme of new Lexer().lex(text)) {
    tokens.push(...parser.next(lexeme));
    if (parser.offset < pauseAt) continue;
    pauseAt = parser.offset + limits.openApi.yamlSliceChars;
    await nextTurn();
  }
  return [...tokens, ...parser.end()];
}

/**
 * Not the library's `toJS`, whose guard counts uses: it refuses a document that names one parameter a few hundred
 * times. This one shares what an alias stands for, and counts the values that writing it out would take.
 */
function plainValueOf(contents: unknown): Outcome<unknown> {
  const anchors = new Map<string, { value: unknown; count: number }>();
  let count = 0;
  let problem: string | undefined;

  function convert(node: unknown): unknown {
    if (problem || !isNode(node)) return null;
    if (isAlias(node)) return expand(node.source);
    const before = count++;
    const value = isMap(node) ? convertMap(node) : isSeq(node) ? node.items.map(convert) : node.value;
    if (node.anchor) anchors.set(node.anchor, { value, count: count - before });
    return value;
  }

  function expand(name: string): unknown {
    const anchor = anchors.get(name);
    count += anchor?.count ?? 0;
    if (!anchor)
      problem = `The YAML alias *${labelOf(name)} is used before its anchor is complete. Use a $ref instead.`;
    checkCount();
    return problem ? null : anchor?.value;
  }

  function checkCount(): void {
    if (count <= limits.openApi.yamlValuesMax) return;
    const most = limits.openApi.yamlValuesMax.toLocaleString("en-US");
    problem = `The document has over ${most} values, counting those that its YAML aliases multiply. Import a part of it.`;
  }

  function convertMap({ items }: YAMLMap): unknown {
    const [merged, own]: [[string, unknown][][], [string, unknown][]] = [[], []];
    for (const { key, value } of items) {
      const isMerge = isScalar(key) && key.value === "<<";
      if (isMerge)
        merged.unshift(
          [convert(value)]
            .flat()
            .reverse()
            .flatMap((map) => Object.entries(mapOf(map))),
        );
      else own.push([isScalar(key) ? (key.source ?? "") : textOf(convert(key)), convert(value)]);
    }
    return Object.fromEntries([...merged.flat(), ...own]);
  }

  const value = convert(contents);
  checkCount();
  return problem ? refused(problem) : { ok: true, value };
}
