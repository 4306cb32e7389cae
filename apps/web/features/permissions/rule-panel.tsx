import { ArrowLeft, History, Trash2, X } from "lucide-react";
import { useSearchParams } from "next/navigation";
import { type KeyboardEvent, type ReactNode, type RefObject, useEffect, useRef } from "react";
import { Badge } from "@/ui/badge";
import { IconButton } from "@/ui/button";
import { setSearchParams } from "@/ui/search-params";
import { RuleEditor } from "./rule-editor";
import { RuleHistory } from "./rule-history";
import { closePanel } from "./rule-link";
import { RuleRemoval } from "./rule-removal";
import { blankValues, type RuleValues, toValues } from "./rule-values";
import type { Overview, Rule } from "./types";
import { useRuleForm } from "./use-rule-form";

/** Without a name, it makes a new rule. A removed rule shows its history. */
export function RulePanel({ name, overview }: { name: string | undefined; overview: Overview }): ReactNode {
  const params = useSearchParams();
  const stored = overview.rules.find(({ rule }) => rule.name === name);
  const form = useRuleForm(name ?? "", stored, name ? { ...blankValues, name } : startOf(params));
  const panel = useFocusWhileOpen();

  const hasEditor = !name || stored !== undefined || form.isDirty;
  const isHistory = !hasEditor || params.get("pane") === "history" || params.has("version");
  const isRemoval = stored !== undefined && params.get("pane") === "remove";
  const show = (pane: "history" | "remove" | null): void => setSearchParams({ pane, version: null });

  function restore(rule: Rule): void {
    const unset = { afterUntrusted: undefined, outside: undefined, address: undefined, onlyIfAllowed: undefined };
    form.change({ ...unset, ...toValues(rule) });
    show(null);
  }

  // An open list of suggestions takes the key for itself.
  const closeOnEscape = (event: KeyboardEvent): void =>
    void (event.key === "Escape" && !event.defaultPrevented && closePanel());

  return (
    <aside
      ref={panel}
      tabIndex={-1}
      aria-label="Rule"
      onKeyDown={closeOnEscape}
      className="flex min-w-0 flex-col outline-none max-lg:flex-1 lg:w-126 lg:shrink-0 lg:border-l"
    >
      <header className="flex h-12 shrink-0 items-center gap-2 border-b pr-2.5 pl-4">
        {(isHistory || isRemoval) && hasEditor && (
          <IconButton label="Back to the rule" className="-ml-1.5" onClick={() => show(null)}>
            <ArrowLeft />
          </IconButton>
        )}
        <h2 className="truncate font-semibold text-heading">{name ?? "New rule"}</h2>
        {stored && (
          <Badge>{form.isDirty ? `Draft of version ${stored.version + 1}` : `Version ${stored.version}`}</Badge>
        )}
        <div className="ml-auto flex gap-0.5">
          {name && (
            <IconButton label="History" onClick={() => show("history")}>
              <History />
            </IconButton>
          )}
          {stored && (
            <IconButton label="Remove rule" onClick={() => show("remove")}>
              <Trash2 />
            </IconButton>
          )}
          <IconButton label="Close" onClick={closePanel}>
            <X />
          </IconButton>
        </div>
      </header>
      {name && isHistory && <RuleHistory name={name} current={stored?.version} onRestore={restore} />}
      {isRemoval && !isHistory && <RuleRemoval key={stored.version} listed={stored} onCancel={() => show(null)} />}
      {!isHistory && !isRemoval && (
        <RuleEditor form={form} isNamed={name !== undefined} stored={stored} overview={overview} />
      )}
    </aside>
  );
}

function startOf(params: URLSearchParams): RuleValues {
  if (params.get("new") === "blank") return blankValues;
  const listed = (param: string): string[] => [params.get(param) ?? ""].filter(Boolean);
  const who = params.get("by") === "person" ? "users" : "groups";
  return { ...blankValues, tool: params.get("tool") ?? "", agents: listed("agent"), [who]: listed("of") };
}

function useFocusWhileOpen(): RefObject<HTMLElement | null> {
  const panel = useRef<HTMLElement>(null);
  useEffect(() => {
    const opener = document.activeElement;
    panel.current?.focus();
    return () => {
      if (opener instanceof HTMLElement && document.activeElement === document.body) opener.focus();
    };
  }, []);
  return panel;
}
