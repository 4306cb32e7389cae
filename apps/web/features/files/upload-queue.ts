import { limits } from "@/features/chat/limits";
import type { PickedFile } from "./picked";
import { fileUrl, idOf, type Place } from "./place";
import { putFile, sizeProblemOf } from "./transfer";

export type Upload = PickedFile & { id: number; place: Place } & UploadState;
type UploadState =
  { status: "waiting" } | { status: "sending"; sentBytes: number } | { status: "failed"; error: string };

/** Sends files a few at a time. A file leaves the list when it arrives; one that failed stays until dismissed. */
export class UploadQueue {
  #uploads: readonly Upload[] = [];
  #lastId = 0;
  readonly #listeners = new Set<() => void>();

  readonly list = (): readonly Upload[] => this.#uploads;

  readonly subscribe = (notify: () => void): (() => void) => {
    this.#listeners.add(notify);
    return () => this.#listeners.delete(notify);
  };

  add(place: Place, files: readonly PickedFile[]): void {
    const paths = new Set(files.map(({ path }) => path));
    const isReplaced = (upload: Upload) =>
      idOf(upload.place) === idOf(place) && upload.status !== "sending" && paths.has(upload.path);
    const added = files.map(({ path, file }) => ({ path, file, place, id: ++this.#lastId, ...firstState(file) }));
    this.#set([...this.#uploads.filter((upload) => !isReplaced(upload)), ...added]);
    this.#sendMore();
  }

  remove(uploads: readonly Upload[]): void {
    const ids = new Set(uploads.map(({ id }) => id));
    this.#set(this.#uploads.filter(({ id }) => !ids.has(id)));
  }

  /** Waits for the place's uploads that are under way, and tells whether they all arrived. */
  async finish(place: Place): Promise<boolean> {
    const underWay = () =>
      this.#uploads.filter((upload) => idOf(upload.place) === idOf(place) && upload.status !== "failed");
    const awaited = new Set(underWay().map(({ id }) => id));
    while (underWay().length > 0) await this.#nextChange();
    return !this.#uploads.some(({ id }) => awaited.has(id));
  }

  #nextChange(): Promise<void> {
    return new Promise((resolve) => {
      const unsubscribe = this.subscribe(() => {
        unsubscribe();
        resolve();
      });
    });
  }

  #sendMore(): void {
    const room = limits.parallelUploadsMax - this.#uploads.filter(({ status }) => status === "sending").length;
    for (const upload of this.#uploads.filter(({ status }) => status === "waiting").slice(0, room)) {
      void this.#send(upload);
    }
  }

  async #send(upload: Upload): Promise<void> {
    const update = (state: UploadState) =>
      this.#set(this.#uploads.map((other) => (other.id === upload.id ? { ...upload, ...state } : other)));
    const onProgress = (sentBytes: number) => update({ status: "sending", sentBytes });
    onProgress(0);
    try {
      await putFile(fileUrl(upload.place, upload.path), upload.file, { onProgress });
      this.remove([upload]);
    } catch (error) {
      update({ status: "failed", error: error instanceof Error ? error.message : String(error) });
    }
    this.#sendMore();
  }

  #set(uploads: readonly Upload[]): void {
    this.#uploads = uploads;
    for (const notify of [...this.#listeners]) notify();
  }
}

function firstState(file: File): UploadState {
  const error = sizeProblemOf(file);
  return error ? { status: "failed", error } : { status: "waiting" };
}
