import { indentJson } from "@roundtrip/harness/views";
import { FileQuestion } from "lucide-react";
import { type ReactNode, useState } from "react";
import { limits } from "@/features/chat/limits";
import { LongText } from "@/features/chat/long-text";
import { LinkFolder } from "@/features/chat/markdown/link";
import { Markdown } from "@/features/chat/markdown/markdown";
import { Button } from "@/ui/button";
import { cn } from "@/ui/cn";
import { formatCount } from "@/ui/format";
import { EmptyState } from "@/ui/states";
import type { Outputs } from "@/ui/trpc";
import { FileIcon } from "./file-icon";
import { extensionOf, type Place, pictureUrl } from "./place";
import { Sheets } from "./sheets";

export type Preview = Outputs["files"]["preview"];

const frame = "rounded-lg border p-4";

/** Nothing of a file is run: it is shown as text, or as pictures that the server has drawn. */
export function FileView({ place, version, file }: { place: Place; version?: number; file: Preview }): ReactNode {
  const { path, sha256, bytes, text, view } = file;
  const urlOf = (page: number): string => pictureUrl(place, path, { sha256, page, version });
  if (bytes === 0) return <EmptyState title="This file is empty" className={frame} />;
  switch (view.kind) {
    case "text": {
      const extension = extensionOf(path);
      return (
        <div className={frame}>
          <LongText text={extension === "json" ? indentJson(text ?? "") : (text ?? "")} language={extension} />
        </div>
      );
    }
    case "markdown":
      return (
        <LinkFolder value={path.slice(0, path.lastIndexOf("/") + 1)}>
          <Markdown text={view.text} className={cn(frame, "text-reading")} />
        </LinkFolder>
      );
    case "parts":
      return view.parts.map((part) => (
        <section key={part.name} aria-label={part.name} className={frame}>
          <p className="mb-2 text-meta text-text-3">{part.name}</p>
          <Markdown text={part.text} className="text-reading" />
        </section>
      ));
    case "table":
      return <Sheets sheets={view.sheets} />;
    case "pages":
      return <Pages count={view.count} urlOf={urlOf} />;
    case "picture":
      return (
        <div className={frame}>
          <Picture url={urlOf(1)} name={path} className="mx-auto max-h-[60dvh]" />
        </div>
      );
    case "archive":
      return <Members {...view} />;
    case "problem":
      return (
        <EmptyState
          icon={FileQuestion}
          title="No preview for this file"
          description={`It ${view.problem}`}
          className={frame}
        />
      );
  }
}

function Pages({ count, urlOf }: { count: number; urlOf(page: number): string }): ReactNode {
  const [shown, setShown] = useState<number>(limits.previewPagesAtOnce);
  return (
    <div className="flex flex-col gap-3 rounded-lg border bg-subtle p-3">
      {Array.from({ length: Math.min(count, shown) }, (_, index) => (
        <Picture
          key={index}
          url={urlOf(index + 1)}
          name={`Page ${index + 1}`}
          // Until it has loaded, it takes the room of an A4 page, so that only those in sight are asked for.
          className="mx-auto aspect-[auto_210/297] w-full max-w-3xl border bg-white"
        />
      ))}
      {shown < count && (
        <Button variant="ghost" onClick={() => setShown(shown + limits.previewPagesAtOnce)}>
          Show more pages
        </Button>
      )}
    </div>
  );
}

function Picture({ url, name, className }: { url: string; name: string; className: string }): ReactNode {
  const [isBroken, setIsBroken] = useState(false);
  if (isBroken)
    return (
      <EmptyState
        icon={FileQuestion}
        title={`${name} could not be drawn`}
        description="It may be damaged. Download it to open it."
      />
    );
  return <img src={url} alt={name} loading="lazy" onError={() => setIsBroken(true)} className={className} />;
}

function Members({ names, count }: { names: string[]; count: number }): ReactNode {
  return (
    <ul aria-label="Files in the archive" className={cn(frame, "flex flex-col gap-2")}>
      {names.map((name) => (
        <li key={name} className="flex items-center gap-2 wrap-anywhere">
          <FileIcon path={name} />
          {name}
        </li>
      ))}
      {count > names.length && <li className="text-text-3">and {formatCount(count - names.length, "more file")}</li>}
    </ul>
  );
}
