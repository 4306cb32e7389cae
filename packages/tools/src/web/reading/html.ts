import { isProbablyReaderable, Readability } from "@mozilla/readability";
import { markdownOf } from "../../documents/formats/html";
import { limits } from "../../limits";
import { parseWebUrl } from "../urls";
import { type Dom, type Element, parseDom } from "./dom";
import { inMarkdown, tidy } from "./tidy";
import { oneLine } from "./visible-text";

/** The page's article if it has one, and otherwise all of it. */
export function readHtmlPage(html: string, url: URL, isWhole: boolean): { markdown: string; isArticle: boolean } {
  const dom = parseDom(html);
  const title = titleOf(dom.body);
  const onward = onwardLinks(dom.body, url);
  tidy(dom.body, url);
  // Taken now, because looking for the article takes the page apart.
  const everything = dom.body.innerHTML;
  const article = isWhole ? undefined : articleOf(dom);

  const main = markdownOf(article ?? everything);
  const lacking = onward
    .filter(({ href }) => !main.includes(`(${href})`))
    .map(({ label, href }) => `[${label}](${href})`);
  const text = [main, ...new Set(lacking)].filter(Boolean).join("\n\n");
  const needsTitle = title && text && /^#+ (.*)/.exec(text)?.[1] !== title;
  return { markdown: needsTitle ? `# ${title}\n\n${text}` : text, isArticle: article !== undefined };
}

function titleOf(body: Element): string {
  const title = body.querySelectorAll("title").find((element) => !element.closest("svg"));
  return oneLine(title?.textContent ?? "", limits.webTitleCharsMax);
}

/** What a browser would load by itself, and the next page. The model is only told, so that going there is a call that rules judge. */
function onwardLinks(body: Element, url: URL): { label: string; href: string }[] {
  const shown = (selector: string): Element[] =>
    body.querySelectorAll(selector).filter((element) => !element.closest("noscript, [hidden]"));
  const links = (label: string, addresses: (string | null | undefined)[]): { label: string; href: string }[] =>
    addresses.flatMap((written) => {
      const target = written ? parseWebUrl(written, url) : undefined;
      return target?.ok ? { label, href: inMarkdown(target.url) } : [];
    });
  const valuesOf = (selector: string, attribute: string): (string | null)[] =>
    shown(selector).map((element) => element.getAttribute(attribute));
  const refreshes = shown("meta[http-equiv]")
    .filter((meta) => meta.getAttribute("http-equiv")?.toLowerCase() === "refresh")
    .map((meta) => /url\s*=\s*["']?([^"']+)/i.exec(meta.getAttribute("content") ?? "")?.[1]);
  return [
    ...links("The page goes on here", [...refreshes, ...valuesOf("frame", "src")]),
    ...links("Embedded in the page", valuesOf("iframe", "src")),
    ...links("Next page", valuesOf('[rel~="next"]', "href")),
  ];
}

function articleOf(dom: Dom): string | undefined {
  const document = dom as unknown as Parameters<typeof isProbablyReaderable>[0];
  if (!isProbablyReaderable(document)) return undefined;
  const pageChars = lettersIn(dom.body.textContent);
  // The classes name the language of a block of code.
  const { content, textContent } = new Readability(document, { keepClasses: true }).parse() ?? {};
  const isMost = lettersIn(textContent ?? "") * 100 >= pageChars * limits.webArticlePercentMin;
  return content && isMost ? content : undefined;
}

function lettersIn(text: string): number {
  return text.replace(/\s+/g, "").length;
}
