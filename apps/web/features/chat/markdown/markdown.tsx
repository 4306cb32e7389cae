import { ImageOff } from "lucide-react";
import { Component, type ComponentProps, memo, type ReactNode, useState } from "react";
import {
  type Components,
  defaultRehypePlugins,
  defaultRemarkPlugins,
  type ExtraProps,
  Streamdown,
} from "streamdown/core";
import { cn } from "@/ui/cn";
import { CopyButton } from "@/ui/copy-button";
import { scrollsByKeyboard } from "@/ui/scrolls-by-keyboard";
import { limits } from "../limits";
import { cellBreaks } from "./cell-breaks";
import { Highlighted } from "./highlighted";
import { Link } from "./link";
import "./markdown.css";

function CodeBlock({ node }: ExtraProps): ReactNode {
  const element = node?.children[0];
  if (element?.type !== "element") return null;
  const code = element.children.map((child) => (child.type === "text" ? child.value : "")).join("");
  const language = /language-([^,]+)/.exec(String(element.properties.className))?.[1] ?? "text";
  return (
    <div className="markdown-block overflow-hidden rounded-lg border bg-subtle">
      <div className="flex h-8 items-center justify-between border-b pr-1 pl-3 text-meta text-text-3">
        <span className="truncate">{language}</span>
        <CopyButton text={code} label="Copy code" />
      </div>
      <pre ref={scrollsByKeyboard} className="overflow-x-auto px-3 py-2.5 text-table -outline-offset-2">
        <code>
          <Highlighted code={code.replace(/\n$/, "")} language={language} />
        </code>
      </pre>
    </div>
  );
}

/** Never loaded: an address that the model wrote could carry the thread's data to someone else's server. */
function UnloadedImage({ alt, src }: ComponentProps<"img">): ReactNode {
  return (
    <span className="text-text-3" title={typeof src === "string" ? src : undefined}>
      <ImageOff aria-hidden className="mr-1 inline size-3.5 align-[-2px]" />
      {alt ? `Image not loaded: ${alt}` : "Image not loaded"}
    </span>
  );
}

function Table({ children }: ComponentProps<"table">): ReactNode {
  return (
    <div ref={scrollsByKeyboard} className="markdown-block overflow-x-auto rounded-lg border">
      <table>{children}</table>
    </div>
  );
}

/** A narrow screen scrolls the table, and does not break a date or an amount in two. */
function Cell({ node, ...props }: ComponentProps<"td"> & ExtraProps): ReactNode {
  const isShort = lengthOf(node ?? {}) <= limits.unbrokenCellCharsMax;
  return <td {...props} className={isShort ? "whitespace-nowrap" : "min-w-48"} />;
}

interface Tree {
  value?: string;
  children?: Tree[];
}

function lengthOf({ value = "", children = [] }: Tree): number {
  return children.reduce((sum, child) => sum + lengthOf(child), value.length);
}

/** These are left bare for `markdown.css` to style. */
const bareTags = "p h1 h2 h3 h4 h5 h6 ul ol li hr strong code blockquote thead tbody tr th".split(" ");
const components = {
  ...Object.fromEntries(bareTags.map((tag) => [tag, tag])),
  pre: CodeBlock,
  a: Link,
  img: UnloadedImage,
  table: Table,
  td: Cell,
} as Components;

// With no plugin to parse it, raw HTML is shown as the text that it is.
const rehypePlugins = defaultRehypePlugins.sanitize ? [defaultRehypePlugins.sanitize] : [];
const remarkPlugins = [...Object.values(defaultRemarkPlugins), cellBreaks];

/** Deep enough nesting overflows the parser's stack. One such reply must not take its thread down. */
class PlainOnError extends Component<{ text: string; children: ReactNode }, { hasFailed: boolean }> {
  override state = { hasFailed: false };

  static getDerivedStateFromError(): { hasFailed: boolean } {
    return { hasFailed: true };
  }

  override render(): ReactNode {
    if (!this.state.hasFailed) return this.props.children;
    return <p className="whitespace-pre-wrap wrap-anywhere">{this.props.text}</p>;
  }
}

interface MarkdownProps {
  text: string;
  isStreaming?: boolean;
  className?: string;
}

export const Markdown = memo(function Markdown({ text, isStreaming = false, className }: MarkdownProps): ReactNode {
  // Changing mode when the reply ends would draw it all again, and drop the reader's selection.
  const [mode] = useState<"streaming" | "static">(isStreaming ? "streaming" : "static");
  return (
    <PlainOnError text={text}>
      <Streamdown
        mode={mode}
        parseIncompleteMarkdown={isStreaming}
        components={components}
        remarkPlugins={remarkPlugins}
        rehypePlugins={rehypePlugins}
        className={cn("markdown", className)}
      >
        {text}
      </Streamdown>
    </PlainOnError>
  );
});
