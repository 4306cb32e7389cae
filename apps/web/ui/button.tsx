"use client";

import { Slot } from "radix-ui";
import type { ComponentProps, MouseEvent, ReactNode } from "react";
import { cn } from "./cn";
import { Spinner } from "./spinner";
import { Tooltip } from "./tooltip";

const variants = {
  primary: "bg-accent text-on-accent hover:bg-accent/85",
  secondary: "border border-control/45 bg-bg text-text hover:bg-selected",
  ghost: "text-text-2 hover:bg-selected hover:text-text data-[state=open]:bg-selected",
  danger: "bg-wrong text-on-accent hover:bg-wrong/85",
};

const sizes = {
  sm: "h-6 gap-1 px-2 text-meta",
  md: "h-7 gap-1.5 px-2.5 text-table",
  lg: "h-9 gap-2 px-3.5 text-heading",
};
const squareSizes = { sm: "w-6", md: "w-7", lg: "w-9" };

export interface ButtonProps extends ComponentProps<"button"> {
  variant?: keyof typeof variants;
  size?: keyof typeof sizes;
  /** Shows a spinner and ignores presses. Unlike `disabled`, it keeps the keyboard focus. */
  loading?: boolean;
  /** Styles the only child, such as a link, instead of rendering a button. */
  asChild?: boolean;
}

export function Button({
  variant = "secondary",
  size = "md",
  type = "button",
  loading = false,
  asChild = false,
  className,
  onClick,
  children,
  ...props
}: ButtonProps): ReactNode {
  const Element = asChild ? Slot.Root : "button";
  return (
    <Element
      type={asChild ? undefined : type}
      aria-busy={loading || undefined}
      aria-disabled={loading || undefined}
      onClick={loading ? ignore : onClick}
      className={cn(
        "inline-flex shrink-0 select-none items-center justify-center whitespace-nowrap rounded-md font-medium transition-colors",
        "disabled:pointer-events-none disabled:opacity-45 [&_svg]:size-3.5 [&_svg]:shrink-0",
        loading && "opacity-70 [&>svg:not(:first-child)]:hidden",
        variants[variant],
        sizes[size],
        className,
      )}
      {...props}
    >
      {loading && <Spinner />}
      <Slot.Slottable>{children}</Slot.Slottable>
    </Element>
  );
}

/** The label is both the accessible name and the tooltip. */
export function IconButton({ label, size = "md", className, ...props }: ButtonProps & { label: string }): ReactNode {
  return (
    <Tooltip content={label}>
      <Button
        variant="ghost"
        size={size}
        aria-label={label}
        className={cn("px-0", squareSizes[size], className)}
        {...props}
      />
    </Tooltip>
  );
}

function ignore(event: MouseEvent): void {
  event.preventDefault();
}
