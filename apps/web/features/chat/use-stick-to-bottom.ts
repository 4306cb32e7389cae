import { type RefObject, useCallback, useLayoutEffect, useRef, useState } from "react";

const slackPx = 24;

interface StickToBottom {
  /** For the element that scrolls. It must hold exactly one child. */
  scroller: RefObject<HTMLDivElement | null>;
  isStuck: boolean;
  stick(): void;
}

/** Keeps the newest content in view until the reader scrolls up or unfolds something. */
export function useStickToBottom(startsStuck = true): StickToBottom {
  const scroller = useRef<HTMLDivElement>(null);
  const stuck = useRef(startsStuck);
  const [isStuck, setIsStuck] = useState(startsStuck);

  const setStuck = useCallback((value: boolean) => {
    stuck.current = value;
    setIsStuck(value);
  }, []);

  useLayoutEffect(() => {
    const element = scroller.current;
    if (!element?.firstElementChild) return;
    let lastTop = element.scrollTop;
    const isAtBottom = () => element.scrollHeight - element.scrollTop - element.clientHeight <= slackPx;
    const follow = () => {
      if (stuck.current) element.scrollTop = element.scrollHeight;
      else if (isAtBottom()) setStuck(true);
      lastTop = element.scrollTop;
    };
    const onScroll = () => {
      // Content that grows also leaves the bottom, so only a move upwards counts as the reader's.
      if (isAtBottom()) setStuck(true);
      else if (element.scrollTop < lastTop) setStuck(false);
      lastTop = element.scrollTop;
    };
    const onClick = ({ target }: MouseEvent) => {
      if (target instanceof Element && target.closest('[aria-expanded="false"]')) setStuck(false);
    };

    const observer = new ResizeObserver(follow);
    observer.observe(element);
    observer.observe(element.firstElementChild);
    element.addEventListener("scroll", onScroll, { passive: true });
    element.addEventListener("click", onClick);
    return () => {
      observer.disconnect();
      element.removeEventListener("scroll", onScroll);
      element.removeEventListener("click", onClick);
    };
  }, [setStuck]);

  const stick = useCallback(() => {
    setStuck(true);
    scroller.current?.scrollTo({ top: scroller.current.scrollHeight });
  }, [setStuck]);

  return { scroller, isStuck, stick };
}
