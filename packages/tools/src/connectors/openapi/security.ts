import { resolve } from "./references";
import { labelOf, listOf, mapOf, type Node, textOf } from "./values";

/** A header that the admin must give the connector. */
export interface Credential {
  name: string;
  /** What its value looks like. */
  hint: string;
}

export interface Security {
  headers: Credential[];
  notes: string[];
}

/** The headers for the first way of signing in that the document asks for and that headers can express. */
export function securityOf(root: Node, operations: Node[]): Security {
  const schemes = mapOf(mapOf(root.components).securitySchemes ?? root.securityDefinitions);
  const asked = [root, ...operations].flatMap(({ security }) => listOf(security).map((way) => Object.keys(mapOf(way))));
  const ways = [...asked, ...Object.keys(schemes).map((name) => [name])].filter((names) => names.length > 0);
  const credentialsOf = (names: string[]): (Credential | undefined)[] =>
    names.map((name) => {
      const scheme = resolve(root, schemes[name]);
      return scheme.ok ? credentialOf(scheme.value) : undefined;
    });
  const way = ways.find((names) => credentialsOf(names).every(Boolean));
  const headers = credentialsOf(way ?? []).flatMap((credential) => credential ?? []);
  const note = `The API signs in with ${labelOf(ways[0]?.join(" and "))}, which is not a fixed header. A connector keeps secrets only in headers.`;
  return { headers, notes: ways.length > 0 && !way ? [note] : [] };
}

function credentialOf({ type, scheme, in: place, name }: Node): Credential | undefined {
  const authorization = (hint: string): Credential => ({ name: "Authorization", hint });
  const method = type === "basic" ? type : textOf(scheme).toLowerCase();
  if (type === "apiKey" && place === "header") return { name: labelOf(name), hint: "the API key" };
  if (type === "apiKey" && place === "cookie") return { name: "Cookie", hint: `${labelOf(name)}=KEY` };
  if (type === "oauth2" || type === "openIdConnect")
    return authorization("Bearer TOKEN, which Roundtrip does not renew");
  if (method === "basic") return authorization("Basic, then USER:PASSWORD in Base64");
  return method === "bearer" ? authorization("Bearer TOKEN") : undefined;
}

/** Many documents declare their key as a header parameter. The model has no secrets, and must not be asked for one. */
export function isCredential(header: string, { headers }: Security): boolean {
  const isNamed = headers.some(({ name }) => name.toLowerCase() === header.toLowerCase());
  return (
    isNamed ||
    /authorization|^cookie$|(api|subscription)[_-]?(key|token)|(auth|access|private)[_-]?token|secret|password/i.test(
      header,
    )
  );
}
