import type { Network } from "@roundtrip/tools";
import { connectorFetch } from "./outbound";
import { wasNeverSent } from "./outbound-failure";

export const network: Network = { fetch: connectorFetch, wasNeverSent };
