import type { ReactNode } from "react";
import { CopyButton } from "./copy-button";
import { Field, Input } from "./field";

/** A secret that the server has kept only a hash of. */
export function ShownOnce({ label, secret, hint }: { label: string; secret: string; hint: string }): ReactNode {
  return (
    <Field
      label={label}
      hint={`Copy it now: it is not shown again. ${hint}`}
      className="rounded-md border bg-subtle p-3"
    >
      <div className="flex items-center gap-1.5">
        <Input readOnly autoFocus value={secret} className="font-mono" onFocus={(event) => event.target.select()} />
        <CopyButton text={secret} size="md" variant="secondary" />
      </div>
    </Field>
  );
}
