"use client";

import { Check, Copy, Link } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import { toast } from "sonner";
import { type ButtonProps, IconButton } from "./button";
import { limits } from "./limits";

interface CopyButtonProps extends Pick<ButtonProps, "size" | "variant" | "className"> {
  text: string;
  label?: string;
  icon?: "link";
  onCopied?(): void;
}

export function CopyButton({
  text,
  label = "Copy",
  size = "sm",
  icon,
  onCopied,
  ...props
}: CopyButtonProps): ReactNode {
  const [copied, setCopied] = useState(false);

  useEffect(() => {
    if (!copied) return;
    const timer = setTimeout(() => setCopied(false), limits.copiedNoticeMs);
    return () => clearTimeout(timer);
  }, [copied]);

  async function copy(): Promise<void> {
    if (await copyText(text)) {
      setCopied(true);
      onCopied?.();
    } else toast.error("The browser refused to copy. Select the text and copy it yourself.");
  }

  return (
    <IconButton label={copied ? "Copied" : label} size={size} onClick={copy} {...props}>
      {copied ? <Check /> : icon ? <Link /> : <Copy />}
    </IconButton>
  );
}

/** Resolves to whether the text reached the clipboard. */
export async function copyText(text: string): Promise<boolean> {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    return copyByCommand(text);
  }
}

/** Pages on plain http have no `navigator.clipboard`. */
function copyByCommand(text: string): boolean {
  function supply(event: ClipboardEvent): void {
    event.clipboardData?.setData("text/plain", text);
    event.preventDefault();
  }
  document.addEventListener("copy", supply);
  const copied = document.execCommand("copy");
  document.removeEventListener("copy", supply);
  return copied;
}
