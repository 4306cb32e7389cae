import { z } from "zod";
import { mayUse } from "../agents/lookup";
import { limits } from "../limits";
import { operation } from "../platform/operation";
import { isWithin, type KnownSubject, rulesDeciding } from "./catalog";
import { type Cell, cellOf } from "./cell";
import { type Audience, policyOf, type StoredRule } from "./lookup";
import { chosenAgent, readScene, type Scene } from "./scene";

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

/** One window on the grid, so that its cost does not grow with the number of people and tools. */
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

    const cellsOf = rowReader(scene, columns.items);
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

function rowReader(scene: Scene, columns: readonly Column[]): (subject: KnownSubject, agent?: string) => GridCell[] {
  const viewsByAgent = new Map<string | undefined, { policy: StoredRule[]; narrower: StoredRule[] }[]>();
  return (subject, agent) => {
    const views =
      viewsByAgent.get(agent) ??
      columns.map((column) => ({
        policy: policyOf(column.person, scene.rules, agent),
        narrower: narrowerRules(scene, column, agent),
      }));
    viewsByAgent.set(agent, views);
    return views.map(({ policy, narrower }) => ({
      ...cellOf(policy, subject),
      narrower: rulesDeciding(narrower, subject).map(({ name }) => name),
    }));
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

/** The rules that make some call by one of the column's people come out otherwise than the column says. */
function narrowerRules({ rules, people }: Scene, { name, members, person }: Column, agent?: string): StoredRule[] {
  const isMember = ({ groups }: Audience): boolean => (name ? groups.includes(name) : groups.length === 0);
  const standsFor = members === undefined ? [] : people.filter((other) => other.isActive && isMember(other));
  return rules.filter((rule) => {
    const isFor = (someone: Audience, withAgent?: string): boolean => policyOf(someone, [rule], withAgent).length > 0;
    const isShown = isFor(person, agent);
    return [person, ...standsFor].some((someone) => isFor(someone, agent ?? rule.agents[0]) !== isShown);
  });
}

/** An offset past the end, as after a search or a removal, shows the last page. */
function slice<Item>(all: readonly Item[], wanted: number, pageSize: number): Slice<Item> {
  const offset = wanted < all.length ? wanted : Math.max(0, Math.ceil(all.length / pageSize) - 1) * pageSize;
  return { items: all.slice(offset, offset + pageSize), offset, total: all.length, pageSize };
}
