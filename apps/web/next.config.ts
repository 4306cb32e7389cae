import path from "node:path";
import type { NextConfig } from "next";

const repository = path.join(import.meta.dirname, "../..");

const config: NextConfig = {
  output: "standalone",
  outputFileTracingRoot: repository,
  reactStrictMode: true,
  poweredByHeader: false,
  // Clients turn `DELETE /threads/ID/files/..` into `/threads/ID/`, which a redirect would make a thread deletion.
  skipTrailingSlashRedirect: true,
  // Next answers 500 to a broken escape in a route's parameters. Sent here it decodes none, and the API can answer 400.
  rewrites: async () => [{ source: "/api/v1/:address(.*%.*)", destination: "/api" }],
  // Or `next dev` writes files of its own into the sources.
  agentRules: false,
  experimental: { agentUpgrade: false },
  devIndicators: false,
  allowedDevOrigins: ["127.0.0.1"],
  images: { unoptimized: true },
  // `npm run typecheck` does this; here it would only slow down everyone's first start.
  typescript: { ignoreBuildErrors: true },
};

export default config;
