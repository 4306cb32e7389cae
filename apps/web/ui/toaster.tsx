import type { CSSProperties, ReactNode } from "react";
import { Toaster as Sonner } from "sonner";

const theme = {
  fontFamily: "inherit",
  "--normal-bg": "var(--color-bg)",
  "--normal-text": "var(--color-text)",
  "--normal-border": "var(--color-line)",
} as CSSProperties;

/** At the top, because Send and Save live at the bottom of their screens. */
export function Toaster(): ReactNode {
  return <Sonner theme="system" position="top-center" style={theme} />;
}
