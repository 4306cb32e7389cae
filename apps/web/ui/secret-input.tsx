"use client";

import { Eye, EyeOff } from "lucide-react";
import { type ComponentProps, type ReactNode, useState } from "react";
import { IconButton } from "./button";
import { Input } from "./field";

/** A password or key that can be shown, to check it for typing slips. */
export function SecretInput(props: Omit<ComponentProps<"input">, "type" | "className">): ReactNode {
  const [shown, setShown] = useState(false);
  return (
    <div className="relative">
      <Input type={shown ? "text" : "password"} spellCheck={false} autoCapitalize="off" className="pr-9" {...props} />
      <IconButton
        label={shown ? "Hide" : "Show"}
        size="sm"
        className="absolute top-1 right-1"
        onClick={() => setShown(!shown)}
      >
        {shown ? <EyeOff /> : <Eye />}
      </IconButton>
    </div>
  );
}
