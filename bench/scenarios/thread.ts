import { chromium, type Page } from "@playwright/test";
import { findChromium } from "../../scripts/browser/chromium";
import { realTexts } from "../rig/corpus";
import { against, median, quantile, spread } from "../rig/figures";
import { until } from "../rig/meters";
import type { Reply } from "../rig/model";
import { emailOf, onStage, password, type Stage } from "../rig/stage";
import { streamTokens } from "../rig/tokens";

const [messageCount, replyChars, tokenCount] = [500, 1_200, 200];
const lastWords = "This is the last reply";

/** A thread of 500 messages in Chromium: opening it, and typing while a reply streams. */
export function thread(): Promise<void> {
  return onStage({}, async (stage) => {
    let lastReply: Reply | undefined;
    const texts = realTexts(messageCount / 2);
    const prompt = stage.model.task((reply, n) => {
      if (n >= texts.length) lastReply = reply;
      else reply.says(n === texts.length - 1 ? lastWords : (texts[n]?.slice(0, replyChars) ?? ""));
    });
    const person = stage.person(0);
    const threadId = await person.newThread();
    for (const n of texts.keys()) await person.send(threadId, n === 0 ? prompt : `And part ${n}?`).then(stage.runsOver);
    await stage.atRest();

    await inBrowser(stage, async (page) => {
      const [loadsMs, opensMs]: [number[], number[]] = [[], []];
      while (loadsMs.length < 7) {
        await page.goto("about:blank");
        await page.goto(`${stage.product.url}/threads/${threadId}`, { waitUntil: "commit" });
        loadsMs.push(await untilShown(page));
        await page.goto(stage.product.url, { waitUntil: "networkidle" });
        const link = `a[href="/threads/${threadId}"]`;
        await page.waitForSelector(link);
        opensMs.push(await untilShown(page, `document.querySelector('${link}').click()`));
      }
      await person.send(threadId, "One more.");
      await until(() => lastReply !== undefined);
      const { keysMs, tokensMs } = await typeWhileStreaming(page, lastReply as Reply);
      console.log(`a click in the list → the last reply shown: ${spread(opensMs)}`);
      console.log(`a page load → the same: ${spread(loadsMs)}`);
      console.log(`key → next frame, while streaming: ${spread(keysMs)}`);
      console.log(`token → page: ${spread(tokensMs)}`);
      against("opening from the list, median ms", median(opensMs), { atMost: 1_000 });
      against("opening as a page load, median ms", median(loadsMs), { atMost: 1_000 });
      against("key → next frame, p95 ms", quantile(keysMs, 0.95), { atMost: 50 });
      against("token → page, p95 ms", quantile(tokensMs, 0.95), { atMost: 50 });
    });
  });
}

async function inBrowser({ product }: Stage, work: (page: Page) => Promise<void>): Promise<void> {
  const browser = await chromium.launch({ executablePath: findChromium(), args: ["--disable-gpu", "--disable-quic"] });
  try {
    const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
    await page.goto(`${product.url}/sign-in?next=/runs`, { waitUntil: "networkidle" });
    await page.getByRole("button", { name: "Sign in", exact: true, disabled: false }).waitFor();
    await page.getByLabel("Email").fill(emailOf(0));
    await page.getByLabel("Password").fill(password);
    await page.getByLabel("Password").press("Enter");
    await page.waitForURL(`${product.url}/runs`);
    await work(page);
  } finally {
    await browser.close();
  }
}

// What runs in the page is given as text, because the TypeScript loader adds helpers to functions that a page lacks.

/** From `act`, or else from the start of the page's load. */
async function untilShown(page: Page, act = ""): Promise<number> {
  const ms = await page.evaluate<number>(`(async () => {
    const start = ${act ? "performance.now()" : 0};
    ${act};
    do await new Promise(requestAnimationFrame);
    while (!document.querySelector("[role=log]")?.textContent.includes("${lastWords}"));
    await new Promise(requestAnimationFrame);
    return performance.now() - start;
  })()`);
  await page.waitForTimeout(1_000);
  return ms;
}

async function typeWhileStreaming(page: Page, reply: Reply): Promise<{ keysMs: number[]; tokensMs: number[] }> {
  await page.getByLabel("Message", { exact: true }).focus();
  await page.evaluate(`{
    window.times = { keysMs: [], tokensMs: [] };
    addEventListener("keydown", ({ timeStamp }) =>
      requestAnimationFrame(() => setTimeout(() => times.keysMs.push(performance.now() - timeStamp))));
    const seen = new Set();
    new MutationObserver((changes) => {
      for (const { target, addedNodes, type } of changes)
        for (const node of type === "characterData" ? [target] : addedNodes)
          for (const sentAt of node.textContent.match(/(?<=t)\\d{13}/g) ?? [])
            if (seen.size < seen.add(sentAt).size) times.tokensMs.push(Date.now() - sentAt);
    }).observe(document.querySelector("[role=log]"), { subtree: true, childList: true, characterData: true });
  }`);
  await Promise.all([streamTokens(reply, tokenCount), page.keyboard.type("a few words ".repeat(7), { delay: 100 })]);
  await page.waitForFunction(`times.tokensMs.length >= ${tokenCount * 0.95}`);
  reply.says("");
  return page.evaluate("times");
}
