import { AxeBuilder } from "@axe-core/playwright";
import type { Page } from "@playwright/test";

const looks = [
  ["dark", 390],
  ["light", 1440],
] as const;

/** What axe finds serious in the page as it is now, and whether it overflows, on a phone and at a desk. */
export async function flawsOf(page: Page, name: string): Promise<string[]> {
  const found: string[] = [];
  for (const [colorScheme, width] of looks) {
    await page.emulateMedia({ colorScheme, reducedMotion: "reduce" });
    await page.setViewportSize({ width, height: 900 });
    await page.evaluate(async () => {
      await new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn)));
      const finite = document.getAnimations().filter(({ effect }) => effect?.getTiming().iterations === 1);
      await Promise.allSettled(finite.map(({ finished }) => finished));
    });
    const axe = new AxeBuilder({ page }).setLegacyMode().options({ resultTypes: ["violations"] });
    for (const { id, impact, nodes } of (await axe.analyze()).violations) {
      if (impact !== "serious" && impact !== "critical") continue;
      found.push(`${name}, ${colorScheme}: ${id} at ${nodes[0].html.slice(0, 200)} ${nodes[0].failureSummary}`);
    }
    if (await page.evaluate(() => document.documentElement.scrollWidth > innerWidth)) found.push(`${name} overflows`);
  }
  return found;
}
