import type { ReactNode } from "react";
import { Button } from "./button";
import { messageOf } from "./errors";
import { Notice } from "./notice";

interface SettingsPageProps {
  saving: { error: unknown; isPending: boolean };
  isDirty: boolean;
  /** Says when a change takes effect. */
  hint: string;
  /** Without it, Save submits the form around the page. */
  onSave?(): void;
  onDiscard(): void;
  children: ReactNode;
}

/** Sections that are saved together, above a bar that stays in view. */
export function SettingsPage({ saving, isDirty, hint, onSave, onDiscard, children }: SettingsPageProps): ReactNode {
  return (
    <div className="flex min-w-0 flex-1 flex-col">
      <div className="relative min-h-0 flex-1 overflow-y-auto">
        <fieldset
          disabled={saving.isPending}
          className="mx-auto flex min-w-0 max-w-reading flex-col gap-6 px-4 py-6 [&>section+section]:border-t [&>section+section]:pt-6 [&_h3]:font-semibold [&_h3]:text-heading"
        >
          {children}
        </fieldset>
      </div>
      <footer className="border-t">
        <div className="mx-auto flex max-w-reading flex-wrap items-center gap-2 px-4 py-3">
          {Boolean(saving.error) && (
            <Notice tone="wrong" className="w-full">
              {messageOf(saving.error)}
            </Notice>
          )}
          <p role="status" className="min-w-0 flex-1 text-meta text-text-3">
            {isDirty ? "Unsaved changes" : hint}
          </p>
          <Button disabled={!isDirty || saving.isPending} onClick={onDiscard}>
            Discard
          </Button>
          <Button type="submit" variant="primary" disabled={!isDirty} loading={saving.isPending} onClick={onSave}>
            Save
          </Button>
        </div>
      </footer>
    </div>
  );
}
