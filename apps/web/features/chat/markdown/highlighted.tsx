import { memo, type ReactNode } from "react";
import { parse, type TokenType } from "sugar-high/core";
import { lang, languages } from "sugar-high/lang";
import { limits } from "../limits";

const colours: Partial<Record<TokenType, string>> = {
  keyword: "text-model",
  string: "text-environment",
  class: "text-harness",
  property: "text-harness",
  entity: "text-harness",
  sign: "text-text-3",
  comment: "text-text-3 italic",
};

/** `language` is a name or a file extension. Code that is too long, or in an unknown language, stays plain. */
export const Highlighted = memo(function Highlighted(props: { code: string; language: string }): ReactNode {
  const id = lang(props.language);
  const language = languages.find((candidate) => candidate.id === id);
  if (!language || id === "plaintext" || props.code.length > limits.highlightCharsMax) return props.code;

  const tokens = parse(props.code, language.config).lines.flatMap((line) => [
    ...(line.index > 0 ? [{ type: "break" as const, value: "\n" }] : []),
    ...line.tokens,
  ]);
  // Colour is a nicety: it gives way if the highlighter has changed a character.
  if (tokens.map(({ value }) => value).join("") !== props.code) return props.code;

  let offset = 0;
  return tokens.map(({ type, value }) => {
    offset += value.length;
    return colours[type] && value ? (
      <span key={offset} className={colours[type]}>
        {value}
      </span>
    ) : (
      value
    );
  });
});
