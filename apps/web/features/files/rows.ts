export interface FolderRow {
  folder: string;
  count: number;
  isOpen: boolean;
}

/** With its final slash, or empty at the top. */
export function folderOf(path: string): string {
  return path.slice(0, path.lastIndexOf("/") + 1);
}

export function isMounted(path: string): boolean {
  return path.startsWith("folders/");
}

/** The files at the top, then each folder with its own, and last what is mounted. Numbers in names count as numbers. */
export function rowsOf<File extends { path: string }>(
  files: readonly File[],
  isOpen: (folder: string) => boolean,
): (File | FolderRow)[] {
  const { compare } = new Intl.Collator(undefined, { numeric: true });
  const byFolder = new Map<string, File[]>();
  for (const file of files) {
    const siblings = byFolder.get(folderOf(file.path)) ?? [];
    byFolder.set(folderOf(file.path), siblings);
    siblings.push(file);
  }
  return [...byFolder]
    .sort(([a], [b]) => Number(isMounted(a)) - Number(isMounted(b)) || compare(a, b))
    .flatMap(([folder, inside]) => {
      const shown = folder === "" || isOpen(folder) ? inside.sort((a, b) => compare(a.path, b.path)) : [];
      return folder === "" ? shown : [{ folder, count: inside.length, isOpen: shown.length > 0 }, ...shown];
    });
}
