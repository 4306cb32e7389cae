import type { ItemOf } from "@roundtrip/harness/views";
import { type ReactNode, useState } from "react";
import { Chevron } from "../chevron";
import { limits } from "../limits";
import { Markdown } from "../markdown/markdown";

const remarks: Partial<Record<ItemOf<"reply">["state"], string>> = {
  empty: "The model's reply was empty.",
  broken: "The reply broke off here.",
};

export function Reply({ reply }: { reply: ItemOf<"reply"> }): ReactNode {
  const { state, text, thinking } = reply;
  const isStreaming = state === "streaming";
  if (isStreaming && !text && !thinking) return null;
  return (
    <article aria-label="Reply" aria-busy={isStreaming} className="flex flex-col gap-2">
      {thinking.trim() && <Thinking text={thinking} state={text ? "whole" : state} />}
      {text.trim() && <Markdown text={text} isStreaming={isStreaming} className="text-reading" />}
      {remarks[state] && <p className="text-text-3 italic">{remarks[state]}</p>}
    </article>
  );
}

function Thinking({ text, state }: Pick<ItemOf<"reply">, "text" | "state">): ReactNode {
  const isStreaming = state === "streaming";
  const [isOpen, setIsOpen] = useState(false);
  return (
    <div>
      <div className="flex gap-2.5">
        <button
          type="button"
          aria-expanded={isOpen}
          onClick={() => setIsOpen(!isOpen)}
          className="flex shrink-0 items-center gap-1.5 rounded-sm text-text-3 hover:text-text"
        >
          <Chevron isOpen={isOpen} />
          Thinking
        </button>
        {!isOpen && (isStreaming || state === "stopped") && <LatestLine text={text} />}
      </div>
      {isOpen && (
        <div className="mt-2 ml-1.5 border-model/40 border-l-2 pl-3 text-text-2">
          <Markdown text={text} isStreaming={isStreaming} />
        </div>
      )}
    </div>
  );
}

/** A line too long for its place loses its start, so that the newest words show. */
function LatestLine({ text }: { text: string }): ReactNode {
  const tail = text.trimEnd().slice(-limits.thinkingLineCharsMax);
  return (
    <p aria-live="off" className="flex min-w-0 justify-end overflow-hidden whitespace-nowrap text-text-3 italic">
      {tail.slice(tail.lastIndexOf("\n") + 1).toWellFormed()}
    </p>
  );
}
