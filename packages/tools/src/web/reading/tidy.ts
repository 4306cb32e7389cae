import { parseWebUrl, withoutFragment } from "../urls";
import type { Element } from "./dom";

const neverText =
  "script, style, noscript, template, svg, canvas, iframe, object, embed, audio, video, select, datalist, " +
  'title, meta, link, base, dialog:not([open]), [aria-hidden="true"]';
const hidingStyle = /(^|;)\s*(display\s*:\s*none|visibility\s*:\s*(hidden|collapse))\s*(!|;|$)/i;
const blocks = "p, div, br, li, table, h1, h2, h3, h4, h5, h6";

/** Leaves what a person would see, with links that can be followed from anywhere. */
export function tidy(body: Element, url: URL): void {
  const declared = parseWebUrl(body.querySelector("base[href]")?.getAttribute("href") ?? "", url);
  putIntoWords(body);
  for (const element of body.querySelectorAll(neverText)) element.remove();
  for (const element of body.querySelectorAll("[hidden], [style]").filter(isHidden)) element.remove();
  for (const picture of body.querySelectorAll("img")) if (!picture.getAttribute("alt")?.trim()) picture.remove();
  for (const link of body.querySelectorAll("a[href]")) tidyLink(link, declared.ok ? declared.url : url, url);
  for (const pre of body.querySelectorAll("pre")) tidyCode(pre);
}

/** For what carries meaning but would be dropped or run together: formulas, and a table's ticks and crosses. */
function putIntoWords(body: Element): void {
  for (const math of body.querySelectorAll("math")) {
    const tex = math.getAttribute("alttext") ?? math.querySelector('annotation[encoding*="tex"]')?.textContent;
    math.before(tex ? `$${tex.trim()}$` : formulaOf(math));
    math.remove();
  }
  for (const icon of body.querySelectorAll("td svg, th svg")) {
    const label = icon.getAttribute("aria-label") ?? icon.querySelector("title")?.textContent;
    if (label && !icon.closest('[aria-hidden="true"]')) icon.before(label);
  }
}

const operators = new Map([
  ["mfrac", "/"],
  ["msup", "^"],
  ["msub", "_"],
]);

function formulaOf({ localName, children, textContent }: Element): string {
  if (children.length === 0) return textContent.trim();
  const parts = [...children].filter((child) => !child.localName.startsWith("annotation")).map(formulaOf);
  const operator = operators.get(localName);
  if (operator) return parts.map((part) => (/^[\p{L}\p{N}.]+$/u.test(part) ? part : `(${part})`)).join(operator);
  return /^(math|mrow|mstyle|semantics)$/.test(localName)
    ? parts.join(" ")
    : `${localName.slice(1)}(${parts.join(", ")})`;
}

function tidyCode(pre: Element): void {
  // Highlighters end a line with a break, or give each a block of its own.
  for (const lineBreak of pre.querySelectorAll("br")) lineBreak.before("\n");
  for (const line of pre.querySelectorAll("div, p, li").reverse()) {
    const isEnded = line.textContent.endsWith("\n") || line.nextSibling?.textContent.startsWith("\n");
    if (!isEnded) line.append("\n");
  }
  // Only code inside a `pre` gets a fence, and keeps its indentation.
  if (!pre.querySelector("code")) pre.innerHTML = `<code>${pre.innerHTML}</code>`;
}

function isHidden(element: Element): boolean {
  if (hidingStyle.test(element.getAttribute("style") ?? "")) return true;
  const hidden = element.getAttribute("hidden");
  // React streams the slower parts of a page in hidden elements, which a script then moves into place.
  return hidden !== null && hidden !== "until-found" && !/^S:\w+$/.test(element.getAttribute("id") ?? "");
}

function tidyLink(link: Element, base: URL, page: URL): void {
  const written = link.getAttribute("href")?.trim() ?? "";
  if (/^mailto:/i.test(written)) return;
  const target = parseWebUrl(written, base);
  // A place in this page needs no second fetch, and its address would be repeated at every heading and footnote.
  if (!target.ok || withoutFragment(target.url) === withoutFragment(page)) {
    link.removeAttribute("href");
    return;
  }
  link.setAttribute("href", inMarkdown(target.url));
  if (link.querySelector(blocks)) flatten(link);
  if (link.textContent.trim() === "" && !link.querySelector("img"))
    link.textContent = link.getAttribute("aria-label") || link.getAttribute("title") || "link";
}

/** A link in Markdown is one line, but a page may wrap a whole card in one. */
function flatten(link: Element): void {
  for (const block of link.querySelectorAll(blocks)) block.before(" ");
  link.textContent = link.textContent.trim() || (link.querySelector("img")?.getAttribute("alt") ?? "");
}

/** A bar would end a table's cell, and a bracket without its partner the link. */
export function inMarkdown({ href }: URL): string {
  const unpaired = /[()]/.test(href.replace(/\([^()]*\)/g, ""));
  return href.replace(unpaired ? /[|()]/g : /\|/g, (char) => `%${char.charCodeAt(0).toString(16).toUpperCase()}`);
}
