import type { z } from "zod";
import { listWarehouses, lookUpStock, Stock, Warehouses } from "../connectors/stock";
import { type Ask, keyOf, type Result } from "../conversation";
import { code, paragraphs, plain } from "../markdown";
import { readAnswer } from "./answers";
import { CannotGoOn, type Script } from "./play";

export const stockQuestion = /\bhow many (.{1,60}?)s? (?:are|do we have) in stock (?:at|in) (.{1,60}?)[?.!]*$/i;

const listing = { name: listWarehouses.spec.name, input: {} };

/** The task "Slow and fast". It guesses at spellings, as a model would, unless the history has the warehouses' codes. */
export function* countStock(request: string, earlier: readonly Ask[]): Script {
  const [, asked = "", place = ""] = stockQuestion.exec(request) ?? [];
  const item = asked.toLowerCase();
  let listed = earlier.flatMap(({ results }) => results.get(keyOf(listing)) ?? []).findLast(({ isError }) => !isError);
  if (!listed) {
    for (const [index, spelling] of spellingsOf(place).entries()) {
      const text = index === 0 ? "I'll look that up." : `Nothing. I'll try ${code(spelling)}.`;
      const units = yield* lookUp(item, spelling, text);
      if (units !== undefined) return `${plain(place)} has **${units}** of “${plain(item)}” in stock.`;
    }
    [listed] = yield { text: "Still nothing. I'll see which warehouses there are.", calls: [listing] };
  }

  const { warehouses } = read(listed, Warehouses);
  const warehouse = warehouses.find(({ code, name }) => [code, name].some((known) => isSame(known, place)));
  if (!warehouse) return `The stock system knows no warehouse called ${plain(place)}.`;
  const units = yield* lookUp(item, warehouse.code, `${warehouse.name} has the code ${code(warehouse.code)}.`);
  const amount = units === undefined ? "no" : `**${units}** of`;
  return `${warehouse.name} (${code(warehouse.code)}) has ${amount} “${plain(item)}” in stock.`;
}

function isSame(one: string, other: string): boolean {
  return one.toLowerCase() === other.toLowerCase();
}

function spellingsOf(name: string): string[] {
  const words = name.split(" ");
  const [lower, upper] = [name.toLowerCase(), name.toUpperCase()];
  const joined = [words.join("-"), lower.replaceAll(" ", "_"), words.join("")];
  return [
    ...new Set([name, lower, upper, ...joined, words.toReversed().join(" "), name.replace(/(?<=^.)\S* /u, ". ")]),
  ];
}

function* lookUp(item: string, warehouse: string, text: string): Script<number | undefined> {
  const [result] = yield { text, calls: [{ name: lookUpStock.spec.name, input: { warehouse, item } }] };
  return read(result, Stock).rows[0]?.units;
}

function read<Value>(result: Result | undefined, schema: z.ZodType<Value>): Value {
  const answer = readAnswer(result, schema);
  if (answer.kind === "done") return answer.value;
  throw new CannotGoOn(paragraphs("I could not ask the stock system.", answer.kind === "failed" && answer.why));
}
