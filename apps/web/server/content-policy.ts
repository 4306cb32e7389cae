import { randomBytes } from "node:crypto";

const nonceBytes = 18;

/** A page's content security policy, with a new nonce. Only scripts that carry it run, and the ones that they load. */
export function pagePolicy(): string {
  const nonce = randomBytes(nonceBytes).toString("base64");
  // In development, React evaluates code to rebuild the server's stack traces.
  const debugging = process.env.NODE_ENV === "development" ? " 'unsafe-eval'" : "";
  return [
    "default-src 'none'",
    `script-src 'nonce-${nonce}' 'strict-dynamic'${debugging}`,
    // Sonner adds a style sheet that takes no nonce. A style can load nothing from elsewhere, so it can leak nothing.
    "style-src 'self' 'unsafe-inline'",
    "img-src 'self'",
    "font-src 'self'",
    "connect-src 'self'",
    "object-src 'none'",
    "base-uri 'none'",
    "form-action 'self'",
    "frame-ancestors 'none'",
  ].join("; ");
}
