import { isProbablyReaderable, Readability } from "@mozilla/readability";
import { markdownOf } from "../../documents/formats/html";
import { limits } from "../../limits";
import { parseWebUrl } from "../urls";
import { type Dom, type Element, parseDom } from "./dom";
import { tidy } from "./tidy";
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

  const text = [markdownOf(article ?? everything), ...onward].filter(Boolean).join("\n\n");
  const needsTitle = title && text && /^#+ (.*)/.exec(text)?.[1] !== title;
  return { markdown: needsTitle ? `# ${title}\n\n${text}` : text, isArticle: article !== undefined };
}

function titleOf(body: Element): string {
  const title = body.querySelectorAll("title").find((element) => !element.closest("svg"));
  return oneLine(title?.textContent ?? "", limits.webTitleCharsMax);
}

/** Where a browser would go by itself. The model is only told, so that going there is a call that rules judge. */
function onwardLinks(body: Element, url: URL): string[] {
  const refreshes = body
    .querySelectorAll("meta[http-equiv]")
    .filter((meta) => meta.getAttribute("http-equiv")?.toLowerCase() === "refresh" && !meta.closest("noscript"))
    .map((meta) => /url\s*=\s*["']?([^"']+)/i.exec(meta.getAttribute("content") ?? "")?.[1]);
  const frames = body.querySelectorAll("frame").map((frame) => frame.getAttribute("src"));
  return [...refreshes, ...frames].flatMap((written) => {
    const target = written ? parseWebUrl(written, url) : undefined;
    return target?.ok ? `[The page goes on here](${target.url.href})` : [];
  });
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
