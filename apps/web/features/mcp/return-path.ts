const key = "roundtrip.after-connecting";

/** Notes where this tab is, before it leaves for an issuer's pages. */
export function rememberReturn(): void {
  try {
    sessionStorage.setItem(key, location.pathname + location.search);
  } catch {
    // Storage is switched off, and the account page will do.
  }
}

export function returnPath(): string {
  try {
    return sessionStorage.getItem(key) ?? "/account";
  } catch {
    return "/account";
  }
}
