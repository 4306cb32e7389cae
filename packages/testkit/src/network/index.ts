export { type Authority, createAuthority, startTlsFront } from "./certificates";
export { type Listener, listenOnLoopback } from "./listen";
export { type MockProxy, type ProxyOptions, startProxy } from "./proxy";
