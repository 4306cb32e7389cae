/** Where files are kept: a thread's workspace, or a folder. */
export type Place = { threadId: string } | { folderId: string };

export function idOf(place: Place): string {
  return "threadId" in place ? place.threadId : place.folderId;
}

function placeUrl(place: Place): string {
  return `/api/v1/${"threadId" in place ? "threads" : "folders"}/${encodeURIComponent(idOf(place))}`;
}

function encoded(path: string): string {
  return path.toWellFormed().split("/").map(encodeURIComponent).join("/");
}

export function fileUrl(place: Place, path: string, version?: number): string {
  return `${placeUrl(place)}/files/${encoded(path)}${version ? `?version=${version}` : ""}`;
}

/** The server ignores `sha256`, but a new address makes the browser load a file that has been replaced. */
export function pictureUrl(place: Place, path: string, at: { sha256: string; page: number; version?: number }): string {
  const query = `page=${at.page}&sha256=${at.sha256}${at.version ? `&version=${at.version}` : ""}`;
  return `${placeUrl(place)}/pictures/${encoded(path)}?${query}`;
}

export function archiveUrl(place: Place, under?: string): string {
  return `${placeUrl(place)}/archive${under ? `?${new URLSearchParams({ under })}` : ""}`;
}

/** With its dot left off, in lower case. */
export function extensionOf(path: string): string {
  return /\.([^./]+)$/.exec(path)?.[1]?.toLowerCase() ?? "";
}
