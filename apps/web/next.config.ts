import path from "node:path";
import type { NextConfig } from "next";

type Header = { key: string; value: string };

const repository = path.join(import.meta.dirname, "../..");

const everywhere = {
  // Invitation and set-up links hold tokens. Under `no-referrer`, our own forms would send `Origin: null`.
  "Referrer-Policy": "same-origin",
  "X-Content-Type-Options": "nosniff",
  "X-Frame-Options": "DENY",
  "Cross-Origin-Opener-Policy": "same-origin",
  "Cross-Origin-Resource-Policy": "same-origin",
  "Permissions-Policy": "camera=(), microphone=(), geolocation=(), payment=(), usb=()",
};

/** Pages get their policy from `proxy.ts`. Nothing else may act as a page. */
const outsidePages = { "Content-Security-Policy": "sandbox; default-src 'none'; frame-ancestors 'none'" };

function headersFor(source: string, headers: Record<string, string>): { source: string; headers: Header[] } {
  return { source, headers: Object.entries(headers).map(([key, value]) => ({ key, value })) };
}

const config: NextConfig = {
  output: "standalone",
  outputFileTracingRoot: repository,
  reactStrictMode: true,
  poweredByHeader: false,
  headers: async () => [headersFor("/(.*)", everywhere), headersFor("/((?:api|_next)(?:/.*)?)", outsidePages)],
  // Clients turn `DELETE /threads/ID/files/..` into `/threads/ID/`, which a redirect would make a thread deletion.
  skipTrailingSlashRedirect: true,
  // Next answers 500 to a broken escape in a route's parameters. Sent here it decodes none, and the API can answer 400.
  rewrites: async () => [{ source: "/api/v1/:address(.*%.*)", destination: "/api" }],
  // Or `next dev` writes files of its own into the sources.
  agentRules: false,
  experimental: {
    agentUpgrade: false,
    // Each page is loaded at its first visit. Loading all of them first holds up the start, and fills memory.
    preloadEntriesOnStart: false,
  },
  devIndicators: false,
  allowedDevOrigins: ["127.0.0.1"],
  images: { unoptimized: true },
  // `npm run typecheck` does this; here it would only slow down everyone's first start.
  typescript: { ignoreBuildErrors: true },
};

export default config;
