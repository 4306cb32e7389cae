interface MarkdownNode {
  type: string;
  value?: string;
  children?: MarkdownNode[];
}

/** A remark plugin. Markdown has no line break for a table's cell, so models write `<br>` there. */
export function cellBreaks(): (tree: MarkdownNode) => void {
  return (tree) => convert(tree, false);
}

function convert(node: MarkdownNode, isInCell: boolean): void {
  if (isInCell && node.type === "html" && /^<br\s*\/?>$/i.test(node.value ?? "")) node.type = "break";
  for (const child of node.children ?? []) convert(child, isInCell || node.type === "tableCell");
}
