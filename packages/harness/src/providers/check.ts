import { createHash, randomInt } from "node:crypto";
import type { Context } from "../context/context";
import { type CallBlock, type InputBlock, type Turn, textOf } from "../journal/blocks";
import { limits } from "../limits";
import { costMicroUsd } from "../money/price";
import { parseObject } from "../tools/arguments";
import type { Body, Exchange, Model, Replied } from "./model";

export const abilities = ["answers", "calls", "parallelCalls", "results", "pictures", "reasoning", "usage"] as const;
export type Ability = (typeof abilities)[number];

export interface CheckReport {
  /** What the check did not get as far as is absent. */
  abilities: Partial<Record<Ability, boolean>>;
  /** Why agents cannot work with this model, if they cannot. */
  problem: string | null;
  requests: number;
  /** Null when the model has no price. */
  costMicroUsd: number | null;
}

const lockers = ["north", "south"];
const setup = {
  instructions: "This is a test of the connection. Be brief.",
  tools: [
    {
      name: "open_locker",
      description: "Opens one locker, and tells what is in it.",
      inputSchema: { type: "object", properties: { locker: { type: "string", enum: lockers } }, required: ["locker"] },
    },
  ],
};
const question =
  "Open the north and the south locker, with both calls in one reply. Then tell me the number in each, and the colour of any picture.";

/** A green square, 64 pixels wide. */
const square = Buffer.from(
  "iVBORw0KGgoAAAANSUhEUgAAAEAAAABAAQMAAACQp+OdAAAAA1BMVEUAqgDzkmm5AAAAD0lEQVR42mNgGAWjgHwAAAJAAAHgTR1EAAAAAElFTkSuQmCC",
  "base64",
);
const picture = {
  sha256: createHash("sha256").update(square).digest("hex"),
  mediaType: "image/png",
  bytes: square.length,
} as const;

/** Has the model make a real tool call and read its result. `save` gets each request before it is sent. */
export async function checkModel(
  model: Model,
  save: (body: Body) => Promise<void>,
  signal: AbortSignal,
): Promise<CheckReport> {
  const report: CheckReport = { abilities: {}, problem: null, requests: 0, costMicroUsd: model.price && 0 };
  async function send(turns: Turn[]): Promise<Exchange> {
    const context: Context = { ...setup, turns, pictures: new Map([[picture.sha256, square]]) };
    const body = model.prepare(context, Math.min(model.maxOutputTokens, limits.outputTokensMin));
    await save(body);
    const exchange = await model.send(body, { signal, onDelta() {} });
    report.requests += 1;
    if (model.price && exchange.usage)
      report.costMicroUsd = (report.costMicroUsd ?? 0) + costMicroUsd(exchange.usage, model.price);
    return exchange;
  }
  const problemOf = (exchange: Exchange): string | null => {
    if (exchange.ok) return null;
    return signal.aborted ? "The model did not finish its answer in time." : exchange.failure.message;
  };

  const asked: Turn = { role: "user", blocks: [{ type: "text", origin: "person", text: question }] };
  const first = await send([asked]);
  if (!first.ok) return { ...report, problem: problemOf(first) };
  const calls = first.blocks
    .filter((block) => block.type === "call")
    .map((call, index) => ({ ...call, id: call.id.replace(/[^\w-]/g, "_") || `call_${index}` }));
  const problem = problemWithCalls(first, calls);
  report.abilities = {
    answers: true,
    calls: !problem,
    parallelCalls: problem ? undefined : calls.length > 1,
    reasoning: first.blocks.some(({ type }) => type === "reasoning"),
    usage: !first.estimated,
  };
  if (problem) return { ...report, problem };

  const number = String(randomInt(1_000, 10_000));
  const made: Turn = { role: "assistant", blocks: [...first.blocks.filter(({ type }) => type !== "call"), ...calls] };
  const answer = (withPicture: boolean): Promise<Exchange> => {
    const results = calls.map(
      ({ id }, index): InputBlock => ({
        type: "result",
        callId: id,
        text: `The locker holds the number ${number}.`,
        isError: false,
        images: withPicture && index === 0 ? [picture] : undefined,
      }),
    );
    return send([asked, made, { role: "user", blocks: results }]);
  };
  let second = await answer(model.vision !== false);
  const refusesPictures = !second.ok && model.vision !== false && !signal.aborted;
  if (refusesPictures) second = await answer(false);
  if (!second.ok) return { ...report, abilities: { ...report.abilities, results: false }, problem: problemOf(second) };

  const text = textOf(second.blocks);
  // One that opens a locker at a time goes on to the second, and has nothing to tell yet.
  if (second.blocks.some(({ type }) => type === "call") && !text.includes(number)) {
    return { ...report, abilities: { ...report.abilities, pictures: refusesPictures ? false : undefined } };
  }
  const results = text.replace(/(?<=\d)[,. ](?=\d)/g, "").includes(number);
  const pictures = model.vision === false ? undefined : !refusesPictures && /green/i.test(text);
  return {
    ...report,
    abilities: { ...report.abilities, results, pictures },
    problem: results ? null : "The model called the tool, but its answer did not hold what the tool returned.",
  };
}

function problemWithCalls({ stop }: Replied, calls: CallBlock[]): string | null {
  if (stop === "cut") return "The model used up its output limit before it had called the tool.";
  if (calls.length === 0) {
    return "The model answered without calling the tool, so either it cannot call tools or its server does not recognise its calls.";
  }
  const isValid = ({ name, input }: CallBlock): boolean => {
    const parsed = parseObject(input);
    return name === "open_locker" && parsed.ok && lockers.includes(String(parsed.input.locker));
  };
  return calls.every(isValid)
    ? null
    : "The model called the tool with arguments that are not valid JSON or do not fit it.";
}
