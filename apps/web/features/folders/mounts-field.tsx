import { X } from "lucide-react";
import type { ReactNode } from "react";
import { IconButton } from "@/ui/button";
import { Select } from "@/ui/field";
import { Segmented } from "@/ui/segmented";

const modes = [
  { value: "read", label: "Read-only" },
  { value: "write", label: "Writable" },
] as const;

export interface Mount {
  /** Its address. */
  folder: string;
  writable: boolean;
}

interface MountsFieldProps {
  hint: string;
  /** The addresses of the folders that can be chosen. */
  known: string[];
  mounts: Mount[];
  onChange(mounts: Mount[]): void;
}

export function MountsField({ hint, known, mounts, onChange }: MountsFieldProps): ReactNode {
  const choices = known.filter((address) => !mounts.some(({ folder }) => folder === address));
  return (
    <fieldset className="flex min-w-0 flex-col gap-2">
      <legend className="font-medium">Folders</legend>
      <p className="text-meta text-text-3">{hint}</p>
      {mounts.map((mount) => (
        <div key={mount.folder} className="flex items-center gap-2">
          <span className="mr-auto truncate">{mount.folder}</span>
          <Segmented
            label={`Access to ${mount.folder}`}
            value={mount.writable ? "write" : "read"}
            options={modes}
            onChange={(mode) =>
              onChange(mounts.map((other) => (other === mount ? { ...mount, writable: mode === "write" } : other)))
            }
          />
          <IconButton
            label={`Unmount ${mount.folder}`}
            onClick={() => onChange(mounts.filter((other) => other !== mount))}
          >
            <X />
          </IconButton>
        </div>
      ))}
      <Select
        aria-label="Mount a folder"
        value=""
        disabled={choices.length === 0}
        onChange={({ target }) => onChange([...mounts, { folder: target.value, writable: false }])}
      >
        <option value="">
          {choices.length > 0 ? "Mount a folder…" : "No folder to mount. Make one under Folders."}
        </option>
        {choices.map((address) => (
          <option key={address}>{address}</option>
        ))}
      </Select>
    </fieldset>
  );
}
