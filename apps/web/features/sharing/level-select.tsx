import type { ReactNode } from "react";
import { Select } from "@/ui/field";
import type { Share } from "./use-share-change";

export const levelWords = { watch: "Can watch", join: "Can join" } as const;

interface LevelSelectProps {
  label: string;
  value: Share["level"];
  onChange(level: Share["level"]): void;
}

export function LevelSelect({ label, value, onChange }: LevelSelectProps): ReactNode {
  return (
    <Select
      aria-label={label}
      value={value}
      onChange={({ target }) => onChange(target.value === "join" ? "join" : "watch")}
      className="w-28 shrink-0 pointer-coarse:w-32"
    >
      <option value="watch">{levelWords.watch}</option>
      <option value="join">{levelWords.join}</option>
    </Select>
  );
}
