export interface PickedFile {
  /** Where it goes in the workspace. */
  path: string;
  file: File;
}

export function fromFileList(files: FileList | null): PickedFile[] {
  return Array.from(files ?? [], (file) => ({ path: file.webkitRelativePath || file.name, file }));
}

/** Call this inside the drop event: the browser empties `transfer` as soon as the handler returns. */
export async function fromDrop(transfer: DataTransfer): Promise<PickedFile[]> {
  const picked = Array.from(transfer.items, (item) => {
    const entry = item.webkitGetAsEntry();
    if (entry?.isDirectory) return walk(entry);
    const file = item.getAsFile();
    return file ? [{ path: file.name, file }] : [];
  });
  return (await Promise.all(picked)).flat();
}

// Chromium does not expose the entry classes, so `instanceof` cannot tell them apart.
const isFile = (entry: FileSystemEntry): entry is FileSystemFileEntry => entry.isFile;
const isFolder = (entry: FileSystemEntry): entry is FileSystemDirectoryEntry => entry.isDirectory;

async function walk(entry: FileSystemEntry): Promise<PickedFile[]> {
  if (isFile(entry)) {
    const file = await new Promise<File>((resolve, reject) => entry.file(resolve, reject));
    return [{ path: entry.fullPath.replace(/^\//, ""), file }];
  }
  if (!isFolder(entry)) return [];

  const reader = entry.createReader();
  const picked: PickedFile[][] = [];
  // A reader hands a folder over in batches, and ends with an empty one.
  while (true) {
    const batch = await new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
    if (batch.length === 0) return picked.flat();
    picked.push(...(await Promise.all(batch.map(walk))));
  }
}
