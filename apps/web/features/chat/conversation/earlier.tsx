import type { ChatItem } from "@roundtrip/harness/views";
import { memo, type ReactNode, startTransition, useState } from "react";
import { limits } from "../limits";
import { useThread } from "../thread-context";
import { Items, type ItemsProps } from "./items";

function isSame(a: ItemsProps, b: ItemsProps): boolean {
  return a.runs === b.runs && a.items.length === b.items.length && a.items.every((item, n) => item === b.items[n]);
}

/**
 * The start of a long thread. Drawing it all takes seconds, so each stretch waits until the reader comes near. Until
 * then it is there as plain text, for the browser's search and for screen readers.
 */
export const Earlier = memo(function Earlier({ items, runs }: ItemsProps): ReactNode {
  const size = limits.itemsPerStretch;
  const starts = Array.from({ length: Math.ceil(items.length / size) }, (_, n) => n * size);
  return (
    <div aria-live="off" className="flex flex-col gap-4">
      {starts.map((start) => (
        <Stretch key={start} items={items.slice(start, start + size)} runs={runs} />
      ))}
    </div>
  );
}, isSame);

function Stretch({ items, runs }: ItemsProps): ReactNode {
  const [isNear, setIsNear] = useState(false);
  const { isMe, nameOf } = useThread();
  if (isNear || items.some(needsAnswer)) return <Items items={items} runs={runs} />;

  function watch(element: HTMLElement | null): (() => void) | undefined {
    if (!element) return undefined;
    const observer = new IntersectionObserver(
      (entries) => entries.some(({ isIntersecting }) => isIntersecting) && startTransition(() => setIsNear(true)),
      { root: element.closest("[data-scroller]"), rootMargin: "150% 0px" },
    );
    observer.observe(element);
    return () => observer.disconnect();
  }
  const texts = items.flatMap((item) => {
    if (item.kind === "message") return `${isMe(item.person) ? "You" : nameOf(item.person)}: ${item.text}`;
    if (item.kind === "reply") return item.text ? `Agent: ${item.text}` : [];
    if (item.kind === "files")
      return `Files: ${item.changes
        .slice(0, limits.fileChipsMax)
        .map(({ path }) => path)
        .join(", ")}`;
    return item.kind === "calls"
      ? item.calls.map(({ tool, input }) => `Call: ${tool} ${input.slice(0, limits.argumentsLineCharsMax)}`)
      : [];
  });
  return (
    <p
      ref={watch}
      className="min-h-24 whitespace-pre-wrap text-reading wrap-anywhere [contain-intrinsic-height:auto_40rem] [content-visibility:auto]"
    >
      {texts.join("\n\n")}
    </p>
  );
}

function needsAnswer(item: ChatItem): boolean {
  return item.kind === "calls" && item.calls.some(({ status, action }) => status === "asking" || action === "unknown");
}
