import type { IncomingHttpHeaders } from "node:http";
import { refuse } from "../model/refusal";
import type { ReplyStep } from "../model/steps";
import { type Block, type Body, isThinking, parseBody } from "./body";
import { canonical, fingerprint } from "./fingerprint";
import type { Meter } from "./meters";
import type { Catalogue, Traits } from "./models";
import { buildReply, type Reply } from "./reply";
import { checkCalls } from "./rules/calls";
import { checkMedia } from "./rules/media";
import { checkMessages, checkPrefill } from "./rules/messages";
import { checkParameters, type Protocol } from "./rules/parameters";
import { checkTools } from "./rules/tools";
import { checkSignatures, type SignatureChain } from "./signatures";
import { type Prefix, prefixesOf } from "./usage";

export type Accepted = { body: Body; traits: Traits; chain: SignatureChain; prefixes: Prefix[] };

/** The API without its transport: applies every rule, and remembers what the real service would. */
export class Judge {
  readonly #pausedTurns = new Set<string>();

  constructor(
    private readonly apiKey: string,
    private readonly models: Catalogue,
    private readonly meter: Meter,
  ) {}

  checkKey(headers: IncomingHttpHeaders): void {
    const keys = [headers.authorization?.replace(/^Bearer /, ""), headers["x-api-key"]].filter(Boolean);
    if (keys.length === 0 || keys.some((key) => key !== this.apiKey)) refuse("invalid x-api-key", 401);
  }

  traitsOf(model: string): Traits {
    return this.models.get(model) ?? refuse(`model: ${model}`, 404);
  }

  accept(json: unknown, headers: IncomingHttpHeaders): Accepted {
    const protocol = protocolOf(headers);
    const body = parseBody(json);
    const traits = this.traitsOf(body.model);
    checkParameters(body, traits, protocol);
    checkTools(body, traits);
    checkMessages(body, traits);
    checkCalls(body.messages);
    checkMedia(body.messages, traits);
    const last = body.messages.at(-1);
    if (last?.role === "assistant" && !this.#pausedTurns.has(turnKey(last.content))) checkPrefill(last, traits);
    const chain = checkSignatures(body, traits);

    const prefixes = prefixesOf(body, this.meter);
    const tokens = prefixes.at(-1)?.tokens ?? 0;
    if (tokens > traits.contextTokens) refuse(`prompt is too long: ${tokens} tokens > ${traits.contextTokens} maximum`);
    return { body, traits, chain, prefixes };
  }

  reply(accepted: Accepted, step: ReplyStep): Reply {
    const reply = buildReply(step, accepted, this.meter);
    if (reply.message.stop_reason === "pause_turn") this.#pausedTurns.add(turnKey(reply.message.content));
    return reply;
  }
}

function protocolOf(headers: IncomingHttpHeaders): Protocol {
  const version = headers["anthropic-version"] ?? refuse("anthropic-version: header is required");
  const betas = String(headers["anthropic-beta"] ?? "").split(",");
  return { version: String(version), betas: betas.map((beta) => beta.trim()) };
}

/** A paused turn is known by its last block, since a client may join several paused replies into one message. */
function turnKey(content: Block[]): string {
  const last = content.findLast((block) => !isThinking(block));
  return fingerprint(last && canonical(last));
}
