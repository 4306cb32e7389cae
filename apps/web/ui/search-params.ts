/** Null removes a parameter. Next.js follows the History API, so the address changes without a trip to the server. */
export function setSearchParams(change: Record<string, string | null>): void {
  window.history.replaceState(null, "", addressWith(change));
}

/** The same, as a step that Back undoes. */
export function pushSearchParams(change: Record<string, string | null>): void {
  window.history.pushState(null, "", addressWith(change));
}

function addressWith(change: Record<string, string | null>): URL {
  const url = new URL(window.location.href);
  for (const [name, value] of Object.entries(change)) {
    if (value === null) url.searchParams.delete(name);
    else url.searchParams.set(name, value);
  }
  return url;
}
