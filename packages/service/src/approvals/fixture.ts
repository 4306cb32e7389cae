import { call, type MockConnector, replies, says, startMockConnector } from "@roundtrip/testkit";
import { expect, onTestFinished } from "vitest";
import type { AuditEntry } from "../platform/generated/client";
import type { Caller } from "../platform/operation";
import { openWorld, type World } from "../runs/fixture";
import type { Worker } from "../runs/worker";
import { sendMessage } from "../threads/messages";
import { createThread } from "../threads/operations";
import { decideApproval, listApprovals } from "./operations";

type Block = ReturnType<typeof call>;
type Open = Awaited<ReturnType<typeof listApprovals.call>>["items"];

interface Shop extends World {
  worker: Worker;
  shop: MockConnector;
  /** In the group of that name, with no access to the thread. */
  finance: Caller;
  /** The order, or the recipient, of each request that has reached the shop. */
  arrived(): (string | undefined)[];
  open(caller?: Caller): Promise<Open>;
  decide(approval: { id: string }, answer: object, caller?: Caller): Promise<unknown>;
  /** Has the model make these calls, and waits until the run asks. `approvals` are the owner's, then finance's. */
  park(blocks: Block[]): Promise<{ runId: string; approvals: Open }>;
  /** Has the model make these calls for `caller` in a new thread, and waits until the run asks or ends. */
  elsewhere(caller: Caller, blocks: Block[]): Promise<string>;
  audited(kind: string): Promise<AuditEntry[]>;
}

export const largeRefunds = `
  { name: refunds, tool: shop.*, effect: allow },
  { name: large, tool: shop.refund, when: { amount: { above: 100 } }, effect: ask, approvers: [finance], reason: Finance signs off. }`;

export function refund(input: object, id?: string): Block {
  return call("shop__refund", input, id);
}

/** An agent with the file tools and a shop, under `rules` (the items of a YAML list), and a worker. */
export async function openShop(rules: string): Promise<Shop> {
  const world = await openWorld();
  const shop = await startMockConnector();
  onTestFinished(shop.close);
  const finance = await world.newcomer("finance", { groups: ["finance"] });
  const order =
    "{ type: object, properties: { order: { type: string }, amount: { type: number } }, required: [order] }";
  await world.apply(`
    connectors:
      - name: shop
        kind: http
        baseUrl: ${shop.url}
        untrusted: true
        tools:
          - { name: refund, description: Refund an order., method: POST, path: "/orders/{order}/refund", input: ${order} }
          - name: mail
            description: Send mail.
            method: POST
            path: /mail/{to}
            input: { type: object, properties: { to: { type: string } }, required: [to] }
    agents: [{ name: helper, model: mock/claude-sonnet-5-6, instructions: Help., tools: [files, shop.*] }]
    rules: [${rules.replaceAll("\n", " ")}]`);
  const open = async (caller = world.owner): Promise<Open> => (await listApprovals.call(caller, {})).items;

  return {
    ...{ ...world, shop, finance, open },
    worker: await world.startWorker(),
    arrived: () => shop.requests.map(({ url }) => url.split("/")[2]),
    decide: ({ id }, answer, caller = world.owner) => decideApproval.call(caller, { approvalId: id, ...answer }),
    async park(blocks) {
      world.mock.script(replies(blocks), says("Done."));
      const runId = await world.send("Go");
      expect(await world.settled(runId)).toMatchObject({ status: "waiting", reason: "approval" });
      const approvals = [...(await open()), ...(await open(finance))];
      return { runId, approvals: approvals.filter((approval) => approval.runId === runId) };
    },
    async elsewhere(caller, blocks) {
      world.mock.script(replies(blocks), says("Done."));
      const { id: threadId } = await createThread.call(caller, { agent: "helper" });
      const { runId } = await sendMessage.call(caller, { threadId, text: "A private matter" });
      const status = async (): Promise<string> =>
        (await world.service.db.run.findUniqueOrThrow({ where: { id: runId } })).status;
      await expect.poll(status, { timeout: 150_000 }).not.toMatch(/queued|running/);
      return runId;
    },
    audited: (kind) =>
      world.service.db.auditEntry.findMany({ where: { action: { startsWith: `${kind}.` } }, orderBy: { id: "asc" } }),
  };
}
