import { matchesGlob, type Tool } from "@roundtrip/harness";
import { delegateName, delegateTool } from "./delegate/delegate-tool";
import type { Subagents } from "./delegate/subagents";
import { type Documents, openDocuments } from "./documents/documents";
import { deleteFile } from "./files/delete-file";
import { editFile } from "./files/edit-file";
import { listDir } from "./files/list-dir";
import { moveFile } from "./files/move-file";
import { readFile } from "./files/read-file";
import { searchFiles } from "./files/search-files";
import { textsOf } from "./files/texts";
import { writeFile } from "./files/write-file";
import type { Engine } from "./shell/engine";
import { openJustBash } from "./shell/just-bash/engine";
import { shellName, shellTool } from "./shell/shell-tool";
import { fetchName } from "./web/fetch-tool";
import { searchName } from "./web/search-tool";
import { type Web, webTools } from "./web/tools";
import type { Workspace } from "./workspace/workspace";

export interface ToolSet {
  name: string;
  description: string;
  tools: string[];
}

export interface ToolPorts {
  workspace: Workspace;
  /** Without these two, the tools start processes of their own when they first need one, and the shell is just-bash. */
  documents?: Documents;
  shell?: Engine;
  /** Without it, there is no `delegate`. */
  subagents?: Subagents;
  /** Without it, there are no web tools. */
  web?: Web;
}

const fileTools = [listDir, readFile, searchFiles, writeFile, editFile, moveFile, deleteFile];

export const toolSets: ToolSet[] = [
  {
    name: "files",
    description: "List, read, search, write, edit, move and delete the files of the thread, documents too.",
    tools: fileTools.map(({ name }) => name),
  },
  {
    name: shellName,
    description: "Run scripts on a copy of the thread's files, with no network. The file rules judge what they change.",
    tools: [shellName],
  },
  {
    name: "web",
    description: "Read public web pages and PDFs, and search the web if an admin has named a search server.",
    tools: [fetchName, searchName],
  },
  {
    name: delegateName,
    description:
      "Hand tasks to subagents, which work side by side with fresh contexts, under the same rules and limits.",
    tools: [delegateName],
  },
];

/**
 * The tools that set names, tool names and globs stand for. They come in the sets' order whatever the patterns' order,
 * because a reordered tool list would cost a thread its prompt cache.
 */
export function selectToolNames(patterns: readonly string[], sets: readonly ToolSet[] = toolSets): string[] {
  return sets.flatMap((set) =>
    set.tools.filter((tool) => patterns.some((pattern) => pattern === set.name || matchesGlob(pattern, tool))),
  );
}

/** What every call of a tool does to some file. */
export function fileKindsOf(tool: string): Tool["fileKinds"] {
  return fileTools.find(({ name }) => name === tool)?.fileKinds;
}

/** The tools for one run. They remember text that they have masked, so a run with another mask needs its own. */
export function builtInTools(patterns: readonly string[], given: ToolPorts): Tool[] {
  const { workspace, subagents, web, documents = openDocuments(), shell = openJustBash(null) } = given;
  const selected = selectToolNames(patterns);
  const isSelected = ({ name }: { name: string }): boolean => selected.includes(name);
  const ports = { workspace, documents, texts: textsOf(workspace, documents) };
  return [
    ...[...fileTools, shellTool(shell)].filter(isSelected).map((tool) => tool.on(ports)),
    ...(web ? webTools(web, documents).filter(isSelected) : []),
    ...(subagents && isSelected({ name: delegateName }) ? [delegateTool(subagents, workspace)] : []),
  ];
}
