/** Every request that leaves the service goes through here. */
export const outboundFetch: typeof fetch = (url, init) => fetch(url, init);
