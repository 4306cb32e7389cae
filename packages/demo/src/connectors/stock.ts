import { z } from "zod";
import { limits } from "../limits";
import { count } from "../markdown";
import { endpoint } from "./endpoint";

export const Warehouses = z.object({ warehouses: z.array(z.object({ code: z.string(), name: z.string() })) });
export const Stock = z.object({
  rows: z.array(z.object({ item: z.string(), warehouse: z.string(), units: z.number() })),
});

const warehouses = [
  { code: "WH-N2", name: "North Depot" },
  { code: "WH-S1", name: "South Yard" },
];

const stock = [
  { item: "desk lamp", warehouse: "WH-N2", units: 42 },
  { item: "desk lamp", warehouse: "WH-S1", units: 5 },
  { item: "office chair", warehouse: "WH-N2", units: 18 },
  { item: "office chair", warehouse: "WH-S1", units: 7 },
];

const Name = z.string().max(limits.nameCharsMax);

/** Badly made on purpose: it wants a warehouse's code, does not say so, and answers a name with no rows and no error. */
export const lookUpStock = endpoint({
  ruleName: "demo-stock.lookup",
  description: "Look up how many of an item a warehouse of the demo's stock system has.",
  effect: "read",
  input: z.strictObject({ warehouse: Name, item: Name }),
  answer({ item, warehouse }) {
    const rows = stock.filter((row) => row.item === item && row.warehouse === warehouse);
    return { text: JSON.stringify({ rows }), summary: count(rows.length, "row") };
  },
});

export const listWarehouses = endpoint({
  ruleName: "demo-stock.warehouses",
  description: "List the warehouses of the demo's stock system.",
  effect: "read",
  input: z.strictObject({}),
  answer: () => ({ text: JSON.stringify({ warehouses }), summary: count(warehouses.length, "warehouse") }),
});
