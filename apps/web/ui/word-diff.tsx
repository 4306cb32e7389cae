import { diffWordsWithSpace } from "diff";
import { type ReactNode, useMemo } from "react";
import { limits } from "./limits";

interface WordDiffProps {
  before: string;
  after: string;
  /** Only that text. Otherwise both, in one. */
  side?: "before" | "after";
}

/** Marks the words that differ, or both texts whole if they have too little in common. */
export function WordDiff({ before, after, side }: WordDiffProps): ReactNode {
  const parts = useMemo(
    () =>
      diffWordsWithSpace(before, after, { maxEditLength: limits.diffEditsMax }) ?? [
        { value: before, removed: true, added: false },
        { value: after, removed: false, added: true },
      ],
    [before, after],
  );
  const mark = `rounded-xs font-medium ${side ? "no-underline" : ""}`;
  return [...parts.entries()].map(([place, { value, removed, added }]) => {
    if (removed)
      return (
        side !== "after" && (
          <del key={place} className={`${mark} bg-wrong-soft text-wrong`}>
            {value}
          </del>
        )
      );
    if (added)
      return (
        side !== "before" && (
          <ins key={place} className={`${mark} bg-environment-soft text-environment`}>
            {value}
          </ins>
        )
      );
    return value;
  });
}
