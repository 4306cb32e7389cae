import { createHash } from "node:crypto";
import { limits } from "../limits";

/** The name that rules, agents and people use. A connector's own name holds no dot. */
export function ruleNameOf(connector: string, tool: string): string {
  return `${connector}.${tool}`;
}

/**
 * The name that the model sees: `shop__refund` where providers take that and it can be read in only one way. Any other
 * ends in a hash and has no double underscore. So no two tools share a name, and none depends on which others exist.
 */
export function providerNameOf(connector: string, tool: string): string {
  const plain = `${connector}__${tool}`;
  const isUnambiguous = plain.indexOf("__") === connector.length;
  if (isUnambiguous && /^[\w-]+$/.test(plain) && plain.length <= limits.toolNameCharsMax) return plain;

  const hash = createHash("sha256").update(ruleNameOf(connector, tool)).digest("hex");
  const readable = plain.slice(0, limits.toolNameCharsMax - limits.toolNameHashChars - 1);
  return `${readable}_${hash.slice(0, limits.toolNameHashChars)}`.replace(/[^A-Za-z0-9-]+/g, "_");
}
