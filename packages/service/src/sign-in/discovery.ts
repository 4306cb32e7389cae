import { NotSent } from "@roundtrip/harness";
import { z } from "zod";
import { limits } from "../limits";
import { outboundFetch } from "../platform/outbound";
import { SignInRefusal } from "./refusal";
import { discoveryPath } from "./schema";

const Endpoint = z.url({ protocol: /^https?$/ });
const Names = z.array(z.string()).optional().catch(undefined);

const Metadata = z.object({
  issuer: z.string(),
  authorization_endpoint: Endpoint,
  token_endpoint: Endpoint,
  jwks_uri: Endpoint,
  userinfo_endpoint: Endpoint.optional(),
  scopes_supported: Names,
  claims_supported: Names,
  token_endpoint_auth_methods_supported: Names,
  id_token_signing_alg_values_supported: Names,
  authorization_response_iss_parameter_supported: z.boolean().optional().catch(undefined),
});
export type Metadata = z.output<typeof Metadata>;

/** Asks each time, so that a change at the provider needs nothing here. Sign-ins are few. */
export async function discover(issuer: string): Promise<Metadata> {
  const url = issuer + discoveryPath;
  const fail = (problem: string): SignInRefusal => new SignInRefusal("unreachable", `${url} ${problem}`);
  const response = await askProvider(url, { headers: { accept: "application/json" } });
  if (!response.ok) throw fail(`answered ${response.status}. Check the issuer.`);

  const parsed = Metadata.safeParse(await response.json().catch(() => undefined));
  if (!parsed.success) {
    const [field] = parsed.error.issues[0]?.path ?? [];
    throw fail(`${field ? `has no valid ${String(field)}` : "is no discovery document"}. Check the issuer.`);
  }
  const { issuer: named, token_endpoint, jwks_uri, userinfo_endpoint } = parsed.data;
  if (named.replace(/\/+$/, "") !== issuer) throw fail(`names another issuer, ${named}. Use that one.`);
  const plain = [token_endpoint, jwks_uri, userinfo_endpoint].find((endpoint) => /^http:/i.test(endpoint ?? ""));
  if (plain && issuer.startsWith("https:")) throw fail(`names ${plain}, which is not https. Fix it at the provider.`);
  return parsed.data;
}

/** One exchange with the identity provider, bounded in time and size, by the route of all outbound requests. */
export async function askProvider(url: string, init: RequestInit): Promise<Response> {
  const signal = AbortSignal.timeout(limits.identityProviderMs);
  const { host } = new URL(url);
  try {
    const response = await outboundFetch(url, { ...init, redirect: "manual", signal });
    const chunks: Uint8Array[] = [];
    let bytes = 0;
    for await (const chunk of response.body ?? []) {
      bytes += chunk.byteLength;
      if (bytes > limits.identityReplyBytesMax) {
        const most = `${limits.identityReplyBytesMax / 2 ** 20} MB`;
        throw new SignInRefusal("unreachable", `${host} sent too much: an answer can have at most ${most}.`);
      }
      chunks.push(chunk);
    }
    const { status, headers } = response;
    return new Response(bytes > 0 ? Buffer.concat(chunks) : null, { status, headers });
  } catch (error) {
    if (error instanceof SignInRefusal) throw error;
    const what = signal.aborted ? `did not answer in ${limits.identityProviderMs / 1000} s` : "broke off its answer";
    throw new SignInRefusal("unreachable", NotSent.within(error)?.message ?? `${host} ${what}.`);
  }
}
