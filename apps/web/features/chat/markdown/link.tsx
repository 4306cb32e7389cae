import { useParams } from "next/navigation";
import { type ComponentProps, createContext, type ReactNode, use } from "react";
import { useFiles } from "@/features/files/use-files";
import { setPanelState } from "../panel-state";
import { linkedPath } from "./linked-path";

/** The workspace folder from which relative links start, with its final slash. */
export const LinkFolder = createContext("");

export function Link({ href = "", children }: ComponentProps<"a">): ReactNode {
  const path = linkedPath(href, use(LinkFolder));
  const threadId = useParams<{ id?: string }>().id;
  if (path && threadId)
    return (
      <FileLink threadId={threadId} path={path}>
        {children}
      </FileLink>
    );
  if (!/^(https?:\/\/|mailto:)/i.test(href)) return children;
  return (
    <a href={href} title={href} target="_blank" rel="noopener noreferrer">
      {children}
    </a>
  );
}

/** Plain text unless the open thread has such a file. */
function FileLink({ threadId, path, children }: { threadId: string; path: string; children: ReactNode }): ReactNode {
  const files = useFiles({ threadId });
  if (!files.data?.items.some((file) => file.path === path)) return children;
  return (
    <button
      type="button"
      title={path}
      onClick={() => setPanelState({ file: path })}
      className="rounded-sm text-left underline decoration-control underline-offset-3"
    >
      {children}
    </button>
  );
}
