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
  for (const element of body.querySelectorAll(neverText)) element.remove();
  for (const element of body.querySelectorAll("[hidden], [style]").filter(isHidden)) element.remove();
  for (const picture of body.querySelectorAll("img")) if (!picture.getAttribute("alt")?.trim()) picture.remove();
  for (const link of body.querySelectorAll("a[href]")) tidyLink(link, declared.ok ? declared.url : url, url);
  // Only code inside a `pre` gets a fence, and keeps its indentation.
  for (const pre of body.querySelectorAll("pre"))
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
  link.setAttribute("href", target.url.href);
  if (link.querySelector(blocks)) flatten(link);
  if (link.textContent.trim() === "" && !link.querySelector("img"))
    link.textContent = link.getAttribute("aria-label") || link.getAttribute("title") || "link";
}

/** A link in Markdown is one line, but a page may wrap a whole card in one. */
function flatten(link: Element): void {
  for (const block of link.querySelectorAll(blocks)) block.before(" ");
  link.textContent = link.textContent.trim() || (link.querySelector("img")?.getAttribute("alt") ?? "");
}
