"use client";

import { X } from "lucide-react";
import { AlertDialog, Dialog as Radix } from "radix-ui";
import { type ReactNode, useLayoutEffect, useRef } from "react";
import { Button } from "./button";
import { cn } from "./cn";
import { Notice } from "./notice";

const overlay = "fixed inset-0 z-40 animate-appear bg-black/35 dark:bg-black/60";
const panel = "fixed z-40 flex animate-appear flex-col bg-bg shadow-2xl outline-none";
const floating = "inset-x-3 top-[4dvh] mx-auto max-h-[92dvh] sm:top-[9dvh] sm:max-h-[86dvh] rounded-lg border";

interface OverlayProps {
  open: boolean;
  onOpenChange(open: boolean): void;
  title: string;
  description?: ReactNode;
  /** Keeps the title for screen readers only, and leaves the whole panel to the children. */
  bare?: boolean;
  className?: string;
  children: ReactNode;
}

export function Dialog({ className, children, ...props }: OverlayProps): ReactNode {
  return (
    <Overlay className={cn(floating, "max-w-lg", className)} {...props}>
      {props.bare ? children : <div className="min-h-0 overflow-y-auto px-5 pt-1 pb-5">{children}</div>}
    </Overlay>
  );
}

/** A full-height panel at the edge of the screen. */
export function Sheet({ side = "right", className, ...props }: OverlayProps & { side?: "left" | "right" }): ReactNode {
  const edge = side === "left" ? "left-0 border-r" : "right-0 border-l";
  return <Overlay className={cn("inset-y-0 w-[min(24rem,92vw)]", edge, className)} {...props} />;
}

function Overlay({ open, onOpenChange, title, description, bare, className, children }: OverlayProps): ReactNode {
  const returnFocus = useFocusReturn(open);
  return (
    <Radix.Root open={open} onOpenChange={onOpenChange}>
      <Radix.Portal>
        <Radix.Overlay className={overlay} />
        <Radix.Content
          className={cn(panel, className)}
          onCloseAutoFocus={returnFocus}
          {...(!description && { "aria-describedby": undefined })}
        >
          <header className={bare ? "sr-only" : "flex shrink-0 flex-col gap-1 px-5 pt-4 pr-12 pb-3"}>
            <Radix.Title className="font-semibold text-reading wrap-anywhere">{title}</Radix.Title>
            {description && <Radix.Description className="text-text-3">{description}</Radix.Description>}
          </header>
          {children}
          {/* Last in the tab order, so that opening focuses the first field. */}
          {!bare && (
            <Radix.Close asChild>
              <Button variant="ghost" aria-label="Close" className="absolute top-3.5 right-3.5 w-7 px-0">
                <X />
              </Button>
            </Radix.Close>
          )}
        </Radix.Content>
      </Radix.Portal>
    </Radix.Root>
  );
}

interface ConfirmDialogProps {
  open: boolean;
  onOpenChange(open: boolean): void;
  title: string;
  description: ReactNode;
  confirmLabel: string;
  cancelLabel?: string;
  /** The dialog stays open, so that it can show `loading` and `error`. Close it when the work is done. */
  onConfirm(): void;
  loading?: boolean;
  error?: string;
}

/** Asks before something that cannot be undone. */
export function ConfirmDialog(props: ConfirmDialogProps): ReactNode {
  const returnFocus = useFocusReturn(props.open);
  return (
    <AlertDialog.Root open={props.open} onOpenChange={props.onOpenChange}>
      <AlertDialog.Portal>
        <AlertDialog.Overlay className={overlay} />
        <AlertDialog.Content
          className={cn(panel, floating, "top-[24dvh] sm:top-[24dvh] max-w-sm gap-2 p-5 wrap-anywhere")}
          onCloseAutoFocus={returnFocus}
        >
          <AlertDialog.Title className="font-semibold text-reading">{props.title}</AlertDialog.Title>
          <AlertDialog.Description className="text-text-2">{props.description}</AlertDialog.Description>
          {props.error && <Notice tone="wrong">{props.error}</Notice>}
          <div className="mt-3 flex justify-end gap-2">
            <AlertDialog.Cancel asChild>
              <Button>{props.cancelLabel ?? "Cancel"}</Button>
            </AlertDialog.Cancel>
            <Button variant="danger" loading={props.loading} onClick={props.onConfirm}>
              {props.confirmLabel}
            </Button>
          </div>
        </AlertDialog.Content>
      </AlertDialog.Portal>
    </AlertDialog.Root>
  );
}

/** Radix hands the focus back only to its own Trigger, and these dialogs are opened by state. */
function useFocusReturn(open: boolean): () => void {
  const opener = useRef<Element | null>(null);
  useLayoutEffect(() => {
    if (open) opener.current = document.activeElement;
  }, [open]);
  return () => {
    if (opener.current instanceof HTMLElement && document.activeElement === document.body) opener.current.focus();
  };
}
