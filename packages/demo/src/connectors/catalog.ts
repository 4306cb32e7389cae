import type { Tool } from "@roundtrip/harness";
import { dollars } from "../markdown";
import { demoApprovers } from "../names";
import type { DemoToolSpec, Receipt, Receipts } from "./endpoint";
import { sendMessage } from "./messages";
import { findOrder, refund } from "./shop";
import { listWarehouses, lookUpStock } from "./stock";

const endpoints = [sendMessage, findOrder, refund, lookUpStock, listWarehouses];

export const demoToolSpecs: DemoToolSpec[] = endpoints.map(({ spec }) => spec);

export const demoToolSets = [
  { name: "demo-messages.*", description: "The demo's messaging system.", tools: [sendMessage.spec.ruleName] },
  { name: "demo-shop.*", description: "The demo's shop.", tools: [findOrder.spec.ruleName, refund.spec.ruleName] },
  {
    name: "demo-stock.*",
    description: "The demo's stock system.",
    tools: [lookUpStock.spec.ruleName, listWarehouses.spec.ruleName],
  },
];

/** As they would stand in a config file, but for `agents`. */
export const demoRules = [
  { name: "demo-shop", tool: "demo-shop.*", effect: "allow" },
  { name: "demo-stock", tool: "demo-stock.*", effect: "allow" },
  {
    name: "demo-large-refunds",
    tool: refund.spec.ruleName,
    when: { amount: { above: 100 } },
    effect: "ask",
    approvers: [demoApprovers],
    reason: "Finance signs off refunds over $100.",
  },
  {
    name: "demo-messages",
    tool: sendMessage.spec.ruleName,
    effect: "ask",
    reason: "A message cannot be taken back, so you see it first.",
  },
];

export function demoTools(receipts: Receipts): Tool[] {
  return endpoints.map((endpoint) => endpoint.on(receipts));
}

/** What each system has received, a line of plain text for each action. */
export function describeReceipts(receipts: readonly Receipt[]): { refunds: string[]; messages: string[] } {
  return {
    refunds: refund.accepted(receipts).map(({ order_id, amount }) => `${dollars(amount)} on order ${order_id}`),
    messages: sendMessage.accepted(receipts).map(({ channel, text }) => `#${channel}: ${text}`),
  };
}
