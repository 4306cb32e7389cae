"use client";

import { useEffect } from "react";
import { signInPath } from "@/ui/paths";

/** Redirects in the browser, because a layout is not told which address to come back to. */
export function GoToSignIn(): null {
  useEffect(() => window.location.replace(signInPath(window.location.pathname + window.location.search)), []);
  return null;
}
