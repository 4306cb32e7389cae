import type { Page } from "@playwright/test";

/** Fills with what the content security policy blocks on `page`, even where a library swallows the error. */
export async function collectViolations(page: Page): Promise<string[]> {
  const violations: string[] = [];
  await page.exposeFunction("reportViolation", (violation: string) => violations.push(violation));
  await page.addInitScript(`
    addEventListener("securitypolicyviolation", (event) => {
      reportViolation(event.effectiveDirective + " " + event.blockedURI + " on " + location.pathname);
    });`);
  return violations;
}
