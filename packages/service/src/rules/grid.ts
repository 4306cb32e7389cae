import { isFileRule } from "@roundtrip/harness";
import { z } from "zod";
import { mayUse } from "../agents/lookup";
import { limits } from "../limits";
import { operation } from "../platform/operation";
import type { Db } from "../platform/service";
import { isWithin, type KnownSubject, rulesDeciding } from "./catalog";
import { type Cell, cellOf } from "./cell";
import { type Audience, policyOf, type StoredRule } from "./lookup";
import { chosenAgent, readScene, type Scene } from "./scene";
import { suiting } from "./traits";

/** A group, a person or, with the empty name, whoever is in no group. */
interface Column {
  name: string;
  /** For a group. */
  members?: number;
  person: Audience;
}

interface GridCell extends Cell {
  /** Rules that are left out because they hold only for some agents, or only for some of the group. */
  narrower: string[];
  /** Whether an answer is remembered for one of the column's people, so that some calls are settled unasked. */
  isRemembered: boolean;
}

interface Remembered {
  tool: string;
  ruleName: string;
  person: { email: string };
}

/** What a column's cells are read from. */
interface View {
  policy: StoredRule[];
  narrower: StoredRule[];
  answers: Remembered[];
}

interface Slice<Item> {
  items: Item[];
  /** How many come before these. */
  offset: number;
  total: number;
  pageSize: number;
}

export interface Grid {
  columns: Slice<Omit<Column, "person"> & { mayUseAgent: boolean }>;
  rows: Slice<{ tool: string; source: string; cells: GridCell[] }>;
}

const Search = z.string().trim().toLowerCase().max(limits.titleCharsMax).default("");
const Offset = z.number().int().min(0).default(0);

/** One window on the grid. That bounds the cells, but a group's column still holds each rule against each member. */
export const getGrid = operation({
  access: "admin",
  input: z.object({
    by: z.enum(["group", "person"]),
    agent: z.string().optional(),
    tools: Search,
    who: Search,
    rowOffset: Offset,
    columnOffset: Offset,
  }),
  async run({ service }, input): Promise<Grid> {
    const scene = await readScene(service.db);
    const agent = chosenAgent(scene, input.agent);
    const everyColumn = input.by === "group" ? groupColumns(scene) : personColumns(scene);
    const found = everyColumn.filter(({ name, person }) =>
      [name, ...person.groups].some((it) => it.includes(input.who)),
    );
    const columns = slice(found, input.columnOffset, limits.gridColumnsMax);
    const subjects = scene.catalog.subjects
      .filter(({ tool }) => tool.toLowerCase().includes(input.tools))
      .filter((subject) => !agent || isWithin(subject, agent.toolNames, scene.catalog));
    const rows = slice(subjects, input.rowOffset, limits.gridRowsMax);

    const cellsOf = rowReader(scene, columns.items, await rememberedAnswers(service.db));
    const heading = ({ person, ...column }: Column) => ({ ...column, mayUseAgent: !agent || mayUse(person, agent) });
    const row = (subject: KnownSubject) => ({
      tool: subject.tool,
      source: subject.source,
      cells: cellsOf(subject, agent?.name ?? subject.onlyAgent),
    });
    return {
      columns: { ...columns, items: columns.items.map(heading) },
      rows: { ...rows, items: rows.items.map(row) },
    };
  },
});

function rememberedAnswers(db: Db): Promise<Remembered[]> {
  return db.rememberedAnswer.findMany({
    select: { tool: true, ruleName: true, person: { select: { email: true } } },
    distinct: ["personId", "ruleName", "tool"],
  });
}

function rowReader(
  scene: Scene,
  columns: readonly Column[],
  answers: readonly Remembered[],
): (subject: KnownSubject, agent?: string) => GridCell[] {
  const viewsByAgent = new Map<string | undefined, View[]>();
  return (subject, agent) => {
    const views = viewsByAgent.get(agent) ?? columns.map((column) => viewOf(scene, column, answers, agent));
    viewsByAgent.set(agent, views);
    return views.map((view) => gridCell(view, subject));
  };
}

function viewOf(scene: Scene, column: Column, answers: readonly Remembered[], agent?: string): View {
  const people = [column.person, ...membersOf(scene, column)];
  const emails = new Set(people.map(({ email }) => email));
  return {
    policy: policyOf(column.person, scene.rules, agent),
    narrower: narrowerRules(scene, column, people, agent),
    answers: answers.filter(({ person }) => emails.has(person.email)),
  };
}

function gridCell({ policy, narrower, answers }: View, subject: KnownSubject): GridCell {
  const cell = cellOf(policy, subject);
  const asks = [cell.usual, ...cell.exceptions, ...cell.guards].some(({ effect }) => effect === "ask");
  // An answer to a file rule is remembered for the tool that was called.
  const answered = new Set(
    answers.filter(({ tool }) => tool === subject.tool || isFileRule(subject)).map(({ ruleName }) => ruleName),
  );
  return {
    ...cell,
    narrower: suiting(rulesDeciding(narrower, subject), subject).map(({ name }) => name),
    isRemembered:
      asks &&
      rulesDeciding(
        policy.filter(({ name }) => answered.has(name)),
        subject,
      ).length > 0,
  };
}

/** A group's column is that of a member who is in no other group, and whom no rule names. */
function groupColumns({ groups, rules, people }: Scene): Column[] {
  const names = new Set([...groups.keys(), ...rules.flatMap((rule) => [...rule.groups, ...rule.except.groups])]);
  const ungrouped = people.filter((person) => person.isActive && person.groups.length === 0).length;
  return [
    ...[...names]
      .sort()
      .map((name) => ({ name, members: groups.get(name) ?? 0, person: { email: "", groups: [name] } })),
    { name: "", members: ungrouped, person: { email: "", groups: [] } },
  ];
}

function personColumns({ people }: Scene): Column[] {
  return people.filter(({ isActive }) => isActive).map((person) => ({ name: person.email, person }));
}

/** A person's column has none. */
function membersOf({ people }: Scene, { name, members }: Column): Audience[] {
  const isMember = ({ groups }: Audience): boolean => (name ? groups.includes(name) : groups.length === 0);
  return members === undefined ? [] : people.filter((other) => other.isActive && isMember(other));
}

/** The rules that make some call by one of the column's people come out otherwise than the column says. */
function narrowerRules(
  { rules }: Scene,
  { person }: Column,
  people: readonly Audience[],
  agent?: string,
): StoredRule[] {
  return rules.filter((rule) => {
    const isFor = (someone: Audience, withAgent?: string): boolean => policyOf(someone, [rule], withAgent).length > 0;
    const isShown = isFor(person, agent);
    return people.some((someone) => isFor(someone, agent ?? rule.agents[0]) !== isShown);
  });
}

/** An offset past the end, as after a search or a removal, shows the last page. */
function slice<Item>(all: readonly Item[], wanted: number, pageSize: number): Slice<Item> {
  const offset = wanted < all.length ? wanted : Math.max(0, Math.ceil(all.length / pageSize) - 1) * pageSize;
  return { items: all.slice(offset, offset + pageSize), offset, total: all.length, pageSize };
}
