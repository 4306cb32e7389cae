import { limits } from "../../limits";
import { placeholder } from "../http/path-template";
import { listOf, mapOf, type Node, textOf } from "./values";

/**
 * The base addresses that a document, path or operation names. A relative one is resolved against `from`, the
 * document's own address. Without that it stays relative, as does one whose host is a variable with no default.
 */
export function serversOf(node: Node, from: string | undefined): string[] {
  const written =
    "swagger" in node ? swaggerServersOf(node, from) : listOf(node.servers).map((server) => filled(mapOf(server)));
  const addresses = written.slice(0, limits.openApi.serversMax).map((address) => {
    const isKnown = !address.includes("{") && URL.canParse(address, from);
    if (!isKnown) return address;
    const { protocol, host, pathname } = new URL(address, from);
    return /^https?:$/.test(protocol) ? `${protocol}//${host}${pathname}` : "";
  });
  return [...new Set(addresses.map((address) => address.replace(/\/$/, "")).filter(Boolean))];
}

function filled({ url, variables }: Node): string {
  return textOf(url)
    .trim()
    .replace(placeholder, (whole, name: string) => {
      const variable = mapOf(mapOf(variables)[name]);
      const value = variable.default ?? listOf(variable.enum)[0];
      return value === undefined ? whole : textOf(value);
    });
}

function swaggerServersOf({ host, basePath, schemes }: Node, from: string | undefined): string[] {
  const path = `/${textOf(basePath).replace(/^\//, "")}`;
  if (!textOf(host)) return [path];
  const named = ["https", "http"].filter((scheme) => listOf(schemes).includes(scheme));
  const usual = from?.startsWith("http:") ? "http" : "https";
  return (named.length > 0 ? named : [usual]).map((scheme) => `${scheme}://${textOf(host)}${path}`);
}
