import { parseHTML } from "linkedom";

/** As much of a DOM element as is used here. */
export interface Element {
  localName: string;
  textContent: string;
  innerHTML: string;
  childNodes: Iterable<unknown>;
  children: readonly Element[];
  nextSibling: { textContent: string } | null;
  append(node: unknown): void;
  getAttributeNames(): string[];
  getAttribute(name: string): string | null;
  setAttribute(name: string, value: string): void;
  removeAttribute(name: string): void;
  closest(selector: string): Element | null;
  querySelector(selector: string): Element | null;
  querySelectorAll(selector: string): Element[];
  before(node: unknown): void;
  remove(): void;
}

export interface Dom {
  body: Element;
}

/** A document whose body holds all of the page, because linkedom does not add the tags that HTML lets authors leave out. */
export function parseDom(html: string): Dom {
  const { document } = parseHTML("<!doctype html><html><head></head><body></body></html>") as unknown as {
    document: Dom;
  };
  document.body.innerHTML = html.replace(/<!doctype[^<>]*>/gi, "");
  for (const frame of document.body.querySelectorAll("html, head, body")) unwrap(frame);
  for (const element of document.body.querySelectorAll("*")) lowerAttributeNames(element);
  return document;
}

function unwrap(element: Element): void {
  for (const child of [...element.childNodes]) element.before(child);
  element.remove();
}

/** linkedom keeps `HREF` apart from `href`. */
function lowerAttributeNames(element: Element): void {
  for (const name of element.getAttributeNames().filter((written) => /[A-Z]/.test(written))) {
    const value = element.getAttribute(name) ?? "";
    element.removeAttribute(name);
    element.setAttribute(name.toLowerCase(), value);
  }
}
