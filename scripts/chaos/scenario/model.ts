import {
  call,
  fails,
  type MockAnthropic,
  type MockRequest,
  replies,
  type ScriptedBlock,
  type Step,
  says,
  text,
  thinking,
} from "../../../packages/testkit/src";
import { type Block, type Message, parseBody } from "../../../packages/testkit/src/anthropic/body";
import { Gate } from "../gate";
import { limits } from "../limits";
import { answerOf, followUp, followUpAnswer, type Order, type Orders } from "./orders";

const cuts = { closed: "close", reset: "reset", error: "error" } as const;

/** Plays the model. What it says depends on the request alone, so a retry on any worker gets the same reply. */
export class Model {
  /** Each reply passes here, and one that is caught stops after its first words. */
  readonly replies = new Gate<Order>();
  private readonly twisted = new Set<Order>();

  constructor(
    readonly mock: MockAnthropic,
    private readonly orders: Orders,
  ) {
    mock.respond((request) => this.respond(request));
  }

  get streamsCut(): number {
    return [...this.twisted].filter(({ twist }) => twist !== "rateLimited").length;
  }

  get rateLimits(): number {
    return this.twisted.size - this.streamsCut;
  }

  private respond({ body }: MockRequest): Step {
    const { messages } = parseBody(body);
    const blocks = messages.flatMap(({ content }) => content);
    const said = blocks.flatMap((block) => (block.type === "text" ? [block.text] : []));
    if (said.includes(followUp)) return says(followUpAnswer);

    const order = this.orders.numbered(Number(/Refund order (\d+)/.exec(said.join())?.[1]));
    const reply = nextReply(order, blocks);
    const { twist, chunkDelayMs } = order;
    const isCut = twist === "closed" || twist === "reset" || twist === "error";
    if ((isCut || twist === "rateLimited") && this.isDueForTwist(order, messages)) {
      if (!isCut) return fails(429, { headers: { "retry-after-ms": "200" } });
      return replies(reply, { chunkDelayMs, fault: { after: 2, next: cuts[twist] } });
    }
    return replies(reply, { chunkDelayMs, fault: { after: 1, next: this.replies.pass(order) } });
  }

  /** True once for each order. */
  private isDueForTwist(order: Order, messages: Message[]): boolean {
    const earlierReplies = messages.filter(({ role }) => role === "assistant").length;
    if (earlierReplies !== order.twistedReply || this.twisted.has(order)) return false;
    this.twisted.add(order);
    return true;
  }
}

function nextReply(order: Order, history: Block[]): ScriptedBlock[] {
  const { number, insists } = order;
  const callsOf = (name: string): string[] =>
    history.flatMap((block) => (block.type === "tool_use" && block.name === name ? [block.id] : []));
  const refunds = callsOf("shop__refund");
  const refund = call("shop__refund", { order_id: number, reference: `refund-${number}-${refunds.length + 1}` });

  if (callsOf("shop__order").length === 0) {
    const reads = [call("shop__order", { order_id: number }), call("list_dir", { path: "." })];
    return [thinking("The order comes first."), text("I will look the order up before I act on it."), ...reads];
  }
  if (refunds.length === 0) {
    const note = call("write_file", { path: "notes.txt", content: `Refunding order ${number}.` });
    return [thinking("It qualifies."), text("The order qualifies, so I will make a note and refund it."), note, refund];
  }
  if (insists && refunds.length < limits.refundAttemptsMax && isUnknown(refunds.at(-1), history)) {
    return [text("No answer came from the shop, so I will try the refund again."), refund];
  }
  if (callsOf("shop__ship").length === 0) {
    const ship = call("shop__ship", { order_id: number, reference: `ship-${number}` });
    return [
      text("Now for the replacement, and a last look at my note."),
      ship,
      call("read_file", { path: "notes.txt" }),
    ];
  }
  return [text(answerOf(order))];
}

function isUnknown(callId: string | undefined, history: Block[]): boolean {
  const result = history.find((block) => block.type === "tool_result" && block.tool_use_id === callId);
  return JSON.stringify(result).includes("may or may not");
}
