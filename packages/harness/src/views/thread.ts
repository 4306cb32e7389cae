import type { Frame, JournalEvent } from "../journal";
import { showProgress } from "./chat";
import { type Conversation, foldConversation } from "./line";
import { extendReply } from "./replies";
import { foldRuns, type RunView } from "./runs";

export interface ThreadView extends Conversation {
  /** The last event folded in, and so where a new stream should resume. */
  seq: number;
  /** The last event that changed the workspace. */
  filesSeq: number;
  /** The last event that changed the context. Once it is past the latest request, that says nothing about the next. */
  editSeq: number;
  runs: readonly RunView[];
}

export const emptyThread: ThreadView = { seq: 0, filesSeq: 0, editSeq: 0, items: [], inLine: [], runs: [] };

/** Whatever the frames leave untouched keeps its identity: a delta makes one new reply and nothing else. */
export function foldThread(view: ThreadView, frames: readonly Frame[]): ThreadView {
  return frames.reduce(foldFrame, view);
}

function foldFrame(view: ThreadView, frame: Frame): ThreadView {
  if (!("seq" in frame)) {
    const items = frame.type === "call.progress" ? showProgress(view.items, frame) : extendReply(view.items, frame);
    return items === view.items ? view : { ...view, items };
  }
  if (frame.seq <= view.seq) return view;
  return {
    seq: frame.seq,
    filesSeq: frame.type === "files.changed" ? frame.seq : view.filesSeq,
    editSeq: changesContext(frame) ? frame.seq : view.editSeq,
    ...foldConversation(view, frame, view.runs),
    runs: foldRuns(view.runs, frame),
  };
}

function changesContext(event: JournalEvent): boolean {
  return (
    event.type === "context.compacted" ||
    (event.type === "context.edited" && event.edit.kind !== "pin" && event.edit.kind !== "note")
  );
}
