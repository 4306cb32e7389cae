import Link from "next/link";
import type { ReactNode } from "react";
import { Button } from "@/ui/button";
import { Notice } from "@/ui/notice";
import { agentTestsPath, threadPath } from "@/ui/paths";
import type { Thread } from "./thread-context";

export function AttachedNotice({ thread: { parentId, agent } }: { thread: Thread }): ReactNode {
  const way = (
    <Button asChild>
      <Link href={parentId ? threadPath(parentId) : agentTestsPath(agent.name)}>
        {parentId ? "Open its parent" : "See the tests"}
      </Link>
    </Button>
  );
  return (
    <Notice action={way}>
      {parentId ? "This is a subagent's thread" : "This thread belongs to a saved test"}, so it can only be read.
    </Notice>
  );
}
