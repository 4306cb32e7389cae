import { type ComponentProps, type ReactNode, useState } from "react";
import { Input } from "./field";
import { setSearchParams } from "./search-params";

/**
 * Edits one parameter of the address. While it has the focus it keeps its own text, because the address follows a moment
 * too late for the caret.
 */
export function ParamInput({
  name,
  value,
  ...input
}: ComponentProps<"input"> & { name: string; value: string }): ReactNode {
  const [typed, setTyped] = useState<string | null>(null);
  return (
    <Input
      {...input}
      autoComplete="off"
      value={typed ?? value}
      onBlur={() => setTyped(null)}
      onChange={({ target }) => {
        setTyped(target.value);
        setSearchParams({ [name]: target.value || null });
      }}
    />
  );
}
