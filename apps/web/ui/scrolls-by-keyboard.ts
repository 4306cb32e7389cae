/** A ref for a box that may scroll and hold nothing to focus. It is a tab stop for as long as it overflows. */
export function scrollsByKeyboard(box: HTMLElement | null): (() => void) | undefined {
  if (!box) return undefined;
  const observer = new ResizeObserver(() => {
    if (box.scrollHeight > box.clientHeight || box.scrollWidth > box.clientWidth) box.tabIndex = 0;
    else box.removeAttribute("tabindex");
  });
  for (const element of [box, box.firstElementChild]) if (element) observer.observe(element);
  return () => observer.disconnect();
}
