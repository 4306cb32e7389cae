import { limits } from "./limits";

// It stands in for whichever page was asked for, and asks for that one again until it loads.
const html = `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<meta http-equiv="refresh" content="${limits.retryAfterSeconds}">
<link rel="icon" href="/icon.svg">
<title>Unavailable · Roundtrip</title>
<style>
  main { max-width: 26rem; margin: 16vh auto 0; padding: 0 1rem; font: 0.9375rem/1.5 system-ui, sans-serif }
  h1 { font-size: 1.25rem; font-weight: 600 }
</style>
<main>
  <h1>Roundtrip cannot reach its database</h1>
  <p>Your threads are saved, and runs will go on when it is back. This page tries again by itself.</p>
</main>
</html>`;

export function outagePage(): Response {
  const headers = {
    "Content-Type": "text/html; charset=utf-8",
    "Cache-Control": "no-store",
    "Retry-After": `${limits.retryAfterSeconds}`,
  };
  return new Response(html, { status: 503, headers });
}
