import type { Outputs } from "@/ui/trpc";

type Rules = Outputs["rules"];

export type Overview = Rules["overview"];
export type ListedRule = Overview["rules"][number];
export type Rule = ListedRule["rule"];
export type Grid = Rules["grid"];
export type Column = Grid["columns"]["items"][number];
export type Cell = Grid["rows"]["items"][number]["cells"][number];
export type Argument = Rules["tool"]["arguments"][number];
export type Review = Rules["review"];
export type Replay = Rules["replay"];
export type Trial = Rules["try"];

export type RulesByName = ReadonlyMap<string, Rule>;
