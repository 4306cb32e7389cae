import { systemNetwork, type WebNetwork } from "@roundtrip/tools";
import { openOutbound } from "./outbound";
import { readOutboundSettings } from "./outbound-settings";

let opened: WebNetwork | undefined;

/** For the web tools. Like the trusted certificates, proxies belong to a process. */
export function webNetwork(): WebNetwork {
  opened ??= openWebNetwork(process.env, systemNetwork);
  return opened;
}

/** The tools dial a checked address themselves, unless the proxy variables in `env` send it through a proxy. */
export function openWebNetwork(
  env: Record<string, string | undefined>,
  direct: Omit<WebNetwork, "proxyFor">,
): WebNetwork {
  const { proxyFor } = readOutboundSettings(env);
  const proxied = openOutbound(env);
  return { ...direct, proxyFor: (url) => (proxyFor(url) ? proxied : undefined) };
}
