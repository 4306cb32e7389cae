import { Upload } from "lucide-react";
import { type ChangeEvent, type ReactNode, useRef } from "react";
import { Button } from "@/ui/button";

export function ReplaceButton({ loading, onFile }: { loading: boolean; onFile(file: File): void }): ReactNode {
  const input = useRef<HTMLInputElement>(null);

  function onChange({ target }: ChangeEvent<HTMLInputElement>): void {
    const file = target.files?.[0];
    // Otherwise picking the same file again would go unnoticed.
    target.value = "";
    if (file) onFile(file);
  }

  return (
    <>
      <Button loading={loading} onClick={() => input.current?.click()}>
        <Upload />
        Replace
      </Button>
      <input ref={input} hidden type="file" onChange={onChange} />
    </>
  );
}
