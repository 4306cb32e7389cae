import { isUnfinished, type RunView } from "@roundtrip/harness/views";
import { X } from "lucide-react";
import { memo, type ReactNode, useSyncExternalStore } from "react";
import { ContextPanel } from "@/features/context/context-panel";
import { FilePreview } from "@/features/files/file-preview";
import { FilesPanel, useMayChange } from "@/features/files/files-panel";
import { RunChanges } from "@/features/files/run-changes";
import { useFiles } from "@/features/files/use-files";
import { RequestsPanel } from "@/features/requests/requests-panel";
import { Badge } from "@/ui/badge";
import { Button } from "@/ui/button";
import { Sheet } from "@/ui/dialog";
import { ListSkeleton } from "@/ui/states";
import { Tabs, TabsContent, TabsList, TabsTrigger } from "@/ui/tabs";
import { type PanelTab, panelTabs, setPanelState, usePanelState } from "./panel-state";

/** Room for the thread list, a readable conversation and the panel, side by side. */
const wideScreen = "(min-width: 72rem)";

function onWidthChange(notify: () => void): () => void {
  const query = matchMedia(wideScreen);
  query.addEventListener("change", notify);
  return () => query.removeEventListener("change", notify);
}

/** `tab` is null while the panel is closed. It starts open only where it covers nothing. */
export function useSidePanel(): { tab: PanelTab | null; isDocked: boolean } {
  const { panel } = usePanelState();
  const isDocked = useSyncExternalStore(
    onWidthChange,
    () => matchMedia(wideScreen).matches,
    () => true,
  );
  if (panel === "closed") return { tab: null, isDocked };
  return { tab: panel ?? (isDocked ? "requests" : null), isDocked };
}

interface SidePanelProps {
  threadId: string;
  /** Undefined until the journal has loaded. */
  runs: readonly RunView[] | undefined;
  filesSeq: number;
  seq: number;
  /** An imported thread has no next request. */
  hasContext: boolean;
}

export const SidePanel = memo(function SidePanel({
  threadId,
  runs,
  filesSeq,
  seq,
  hasContext,
}: SidePanelProps): ReactNode {
  const { tab, isDocked } = useSidePanel();
  const { file, changes } = usePanelState();
  const files = useFiles({ threadId }, filesSeq);
  const mayChange = useMayChange(threadId);
  const close = () => setPanelState({ panel: isDocked ? "closed" : null });

  const tabs = tab && (
    <Tabs
      value={tab}
      onValueChange={(to) => setPanelState({ panel: panelTabs.find((known) => known === to) })}
      className="h-full"
    >
      <div className="flex items-center justify-between border-b pr-2.5">
        <TabsList className="h-11.75 border-b-0">
          <TabsTrigger value="requests">
            Requests <Count count={runs?.reduce((sum, run) => sum + run.requests.length, 0)} />
          </TabsTrigger>
          <TabsTrigger value="files">
            Files <Count count={files.data?.items.length} />
          </TabsTrigger>
          {hasContext && <TabsTrigger value="context">Context</TabsTrigger>}
        </TabsList>
        <Button variant="ghost" aria-label="Close panel" className="w-7 px-0" onClick={close}>
          <X />
        </Button>
      </div>
      <TabsContent value="requests">
        {runs ? <RequestsPanel runs={runs} /> : <ListSkeleton label="Loading requests" />}
      </TabsContent>
      <TabsContent value="files">
        <FilesPanel threadId={threadId} listing={files} />
      </TabsContent>
      <TabsContent value="context">
        <ContextPanel threadId={threadId} seq={seq} isBusy={runs?.some(isUnfinished) ?? true} />
      </TabsContent>
    </Tabs>
  );

  return (
    <>
      {isDocked && tabs && (
        <aside aria-label="Requests and files" className="w-90 shrink-0 border-l max-[72rem]:hidden">
          {tabs}
        </aside>
      )}
      <Sheet bare title="Requests and files" open={!isDocked && tab !== null} onOpenChange={close}>
        {tabs}
      </Sheet>
      {file !== null && (
        <FilePreview
          key={file}
          place={{ threadId }}
          path={file}
          mayChange={mayChange(file)}
          onClose={() => setPanelState({ file: null })}
        />
      )}
      {changes !== null && (
        <RunChanges key={changes} runId={changes} onClose={() => setPanelState({ changes: null })} />
      )}
    </>
  );
});

function Count({ count }: { count: number | undefined }): ReactNode {
  return count ? <Badge>{count}</Badge> : null;
}
