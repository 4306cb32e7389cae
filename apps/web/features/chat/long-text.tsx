import { memo, type ReactNode } from "react";
import { cn } from "@/ui/cn";
import { scrollsByKeyboard } from "@/ui/scrolls-by-keyboard";
import { limits } from "./limits";
import { Highlighted } from "./markdown/highlighted";

/** Cuts at a line's end where there is one, and never inside a character. */
function piecesOf(text: string): { start: number; piece: string }[] {
  const pieces = [];
  for (let start = 0; start < text.length; ) {
    let piece = text.slice(start, start + limits.textPieceChars);
    if (start + piece.length < text.length) {
      piece = piece.slice(0, piece.lastIndexOf("\n") + 1) || piece.replace(/[\uD800-\uDBFF]$/, "");
    }
    pieces.push({ start, piece });
    start += piece.length;
  }
  return pieces;
}

interface LongTextProps {
  text: string;
  language?: string;
  className?: string;
}

/** Shows megabytes without freezing: the browser lays out only the pieces in view, yet can search them all. */
export const LongText = memo(function LongText({ text, language = "text", className }: LongTextProps): ReactNode {
  const isShort = text.length <= limits.highlightCharsMax;
  return (
    <pre ref={scrollsByKeyboard} className={cn("whitespace-pre-wrap font-mono text-meta/5 wrap-anywhere", className)}>
      {isShort ? (
        <Highlighted code={text} language={language} />
      ) : (
        piecesOf(text).map(({ start, piece }) => (
          <span key={start} className="block [contain-intrinsic-height:auto_150lh] [content-visibility:auto]">
            {piece}
          </span>
        ))
      )}
    </pre>
  );
});
