/** The workspace path that a link names, read from `folder`. Null for any other address. */
export function linkedPath(href: string, folder: string): string | null {
  try {
    const url = new URL(href, `file:///${folder.split("/").map(encodeURIComponent).join("/")}`);
    return url.protocol === "file:" && !url.host ? decodeURIComponent(url.pathname.slice(1)) || null : null;
  } catch {
    return null;
  }
}
