import { unescaped } from "../policy/spelling";
import { addressesIn, mentionsIn, normalAddress, withoutScheme } from "./addresses";

type Page = { by: "page"; text: string; input: string; isCut: boolean };

type Entry =
  /** What a person wrote, or the instructions. */
  | { by: "person"; text: string }
  /** A call's arguments, or a subagent's task. */
  | { by: "model"; text: string }
  /** What an outside source answered to a call with this `input`. */
  | Page
  /** Addresses in their one spelling that need no text: they have been fetched, or the parent thread had them. */
  | { by: "harness"; addresses: readonly string[] };

/**
 * The web addresses that a thread has been supplied with. An address can carry anything that the model knows to
 * whoever serves it, unless someone else wrote all of it first.
 *
 * Texts are read at the first question after them, and once. So a step costs the same however long the history is, and
 * a thread that fetches nothing pays nothing.
 */
export class AddressBook {
  readonly #unread: Entry[] = [];
  readonly #supplied = new Set<string>();
  /** What the model wrote before anyone supplied it. No page can supply it afterwards, as that may be an echo. */
  readonly #coined = new Set<string>();

  note(entry: Entry): void {
    this.#unread.push(entry);
  }

  isSupplied(written: string): boolean {
    for (const entry of this.#unread.splice(0)) this.#read(entry);
    const address = normalAddress(written);
    return address !== null && this.#supplied.has(address);
  }

  suppliedIn(text: string): string[] {
    return [...new Set(mentionsIn(text))].filter((address) => this.isSupplied(address));
  }

  #read(entry: Entry): void {
    if (entry.by === "model") {
      for (const address of mentionsIn(readingsOf(entry.text)))
        if (!this.#supplied.has(address)) this.#coined.add(withoutScheme(address));
      return;
    }
    // A fragment is never sent, so the address without it asks for the very same thing.
    for (const address of this.#suppliedBy(entry)) this.#supplied.add(address).add(address.replace(/#.*/, ""));
  }

  #suppliedBy(entry: Exclude<Entry, { by: "model" }>): readonly string[] {
    if (entry.by === "harness") return entry.addresses;
    return entry.by === "person" ? mentionsIn(entry.text) : this.#linksOf(entry);
  }

  #linksOf({ text, input, isCut }: Page): string[] {
    const isCoined = (address: string): boolean => this.#coined.has(withoutScheme(address));
    const echoes = addressesIn(input).filter(isCoined).map(echoOf);
    // A cut may have halved the last word, and the start of an address is not that address.
    const whole = isCut ? text.slice(0, text.search(/[\s"][^\s"]*$/) + 1) : text;
    return addressesIn(whole).filter((address) => !isCoined(address) && !echoes.some((isEcho) => isEcho(address)));
  }
}

/** A redirect or a relative link repeats the model's own path, query or fragment in another address. At the same origin that tells nobody anything new. */
function echoOf(own: string): (address: string) => boolean {
  const { origin, pathname, search, hash } = new URL(own);
  const path = pathname.replace(/\/$/, "");
  return (address) =>
    !address.startsWith(`${origin}/`) &&
    ([search, hash].some((tail) => tail !== "" && address.includes(tail)) ||
      (path !== "" && address.replace(/\/$/, "").endsWith(path)));
}

/** As it is written, and as a server might hand it back: decoded, and with an address taken out of another's query. */
function readingsOf(text: string): string {
  const decoded = unescaped(text.replace(/\\u00([0-7][\da-f])/gi, "%$1"));
  const parted = decoded.replace(/(?<=[^\s"])(?=https?:\/\/)/gi, " ");
  return [...new Set([text, decoded, parted, parted === decoded ? "" : parted.replaceAll("&", " ")])].join("\n");
}
