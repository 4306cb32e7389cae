import type { FileAccess } from "../journal/values";
import { limits } from "../limits";
import { type Circumstances, holds, inForce, type Match, matchesOf, restricts, rulesOn } from "./match";
import { type Effect, type FileSubject, type Rule, strictness } from "./rule";
import { AnyPathIn, Arguments } from "./values";

/** The one tool whose own rules can give leave to read a file. */
export const reader = "read_file";

export function subjectOf(kind: FileAccess["kind"]): FileSubject {
  return kind === "write" ? "files:write" : "files:read";
}

/** A policy's rules on files, made ready to judge the thousands of files of a listing or of a moved folder. */
export class FileRules {
  readonly #narrowed = new Map<string, Rule[]>();
  readonly #circumstances: Circumstances;

  constructor(
    private readonly rules: readonly Rule[],
    isTainted = false,
  ) {
    this.#circumstances = { untrusted: isTainted || undefined };
  }

  /** Whether the person may read this file, wherever it shows up. */
  reading(path: string): Effect {
    return strictestOf(this.matchesToRead(path)) ?? "deny";
  }

  /**
   * Where no file rule speaks, a rule on `read_file` stands in for one. Rules on other tools cannot: leave to move a
   * file would be a way to read it.
   */
  matchesToRead(path: string): Match[] {
    const onFile = this.matches({ kind: "read", path });
    if (onFile.length > 0) return onFile;
    const onReader = inForce(matchesOf(this.#on(reader), { path }, this.#circumstances));
    return strictestOf(onReader) === "deny" ? [] : onReader;
  }

  matches({ kind, path }: FileAccess): Match[] {
    if (kind !== "list") return matchesOf(this.#near(subjectOf(kind), path), { path }, this.#circumstances);
    // A rule on part of a folder must not hold up a look at the rest. Each file is judged as the tool comes to it.
    const given = new Arguments({ path: new AnyPathIn(path) });
    return this.#on(subjectOf(kind))
      .filter((rule) => holds(rule, given, this.#circumstances) ?? !restricts(rule))
      .map((rule) => ({ rule, certain: true }));
  }

  #on(subject: string): Rule[] {
    return this.#remember(subject, () => rulesOn(this.rules, subject));
  }

  /** Leaves out, folder by folder, the rules that can match nothing beside `path`. The first path is not worth that. */
  #near(subject: FileSubject, path: string): Rule[] {
    if (!this.#narrowed.has(subject)) return this.#on(subject);
    let rules = this.#on(subject);
    for (const { index } of path.matchAll(/\//g)) {
      if (rules.length <= limits.fileRulesFew) break;
      const [folder, outer] = [path.slice(0, index), rules];
      rules = this.#remember(`${subject}/${folder}`, () => {
        const given = new Arguments({ path: new AnyPathIn(folder) });
        return outer.filter((rule) => holds(rule, given, this.#circumstances) !== false);
      });
    }
    return rules;
  }

  #remember(key: string, find: () => Rule[]): Rule[] {
    const rules = this.#narrowed.get(key) ?? find();
    this.#narrowed.set(key, rules);
    return rules;
  }
}

export function strictestOf(matches: readonly Match[]): Effect | undefined {
  return matches.reduce<Effect | undefined>(
    (strictest, { rule: { effect } }) => (strictest && strictness[strictest] > strictness[effect] ? strictest : effect),
    undefined,
  );
}
