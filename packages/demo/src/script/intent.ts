import type { Ask } from "../conversation";
import { list, search } from "./browse";
import { delivery, findMovedDelivery, moved } from "./delivery";
import { addUpInvoices } from "./invoices";
import { CannotGoOn, type Script } from "./play";
import { publishAndTell } from "./publish";
import { refundDuplicate } from "./refund";
import { countStock, stockQuestion } from "./stock";
import { addUpTakings, tillRollHeading } from "./takings";
import { total } from "./total";

const introduction = `I am **a script, not a language model**, so I only know a few requests. Everything around me is real: the tool calls, the permission checks and the record of each request.

With any files that you drop in, I can:

- **list them:** “Which files are here?”
- **search them:** “Search for deadline”
- **total a CSV column:** “Total the amount column in sales.csv”

For anything else, connect a real model under **Agents → Connect a model**.`;

type Intent =
  | { kind: "list" | "delivery" | "unknown" }
  | { kind: "search"; query: string }
  | { kind: "invoices" | "publish" | "refund" | "stock"; request: string }
  | { kind: "total"; requests: string[] };

const quoted = /["“`]([^"”`]+)["”`]|(?:^|\s)['‘](.+?)['’](?!\p{L})/u;
const adding =
  /\b(totals?|sum(?! (it )?up (?!.*\b(csv|column|amounts?|invoices?|numbers)\b))|add (\w+ ){0,4}up|add (the|all)|tally|how much .*\b(owe|spen[dt]|altogether))\b/i;
const listing =
  /\b(list|ls|show|see|what|which|how many|find)\b.*\b(files?|workspace|documents|folder|upload\w*)\b|^\W*(ls|list|files)\W*$/i;
const searching = [
  /\b(?:search|look)\b.*?\bfor (.+)/i,
  /\b(?:files?|notes?|documents?|any\w*|where|lines?|it)\b.*?\b(?:mentions?|mentioning|contains?|containing|says?|talks? about) (?:of |about )?(.+)/i,
  /\bwhere (?:is|are|does|do) (.+?) (?:mentioned|appear|come up)/i,
  /\b(?:search|grep) (.+)/i,
];
// Actions must be asked for in so many words: “do not refund it” and “who published this?” ask for none.
const ordering = /(?:^|[.!?:] )\W*(?:(?:please|now|then|also|can you|could you),? )*(publish|refund)\b/i;
const again = /^\W*(please )?((try|do it|run it|check) )?(again|continue|go on|retry|and now)\b/i;
const refining = /^\W*(and|what about|how about|now)\b|\bcolumn\b|\bdecimal\b|\.[ct]sv\b/i;

/** The script for the person's latest message, read in the light of the earlier ones. */
export function* scriptFor(asks: Ask[]): Script {
  const latest = asks.at(-1)?.whole ?? "";
  if (tillRollHeading.test(latest)) return yield* addUpTakings(latest, asks.map(({ request }) => request).join("\n"));
  let intent: Intent = { kind: "unknown" };
  for (const [index, { request }] of asks.entries()) {
    intent = nextIntent(intent, request.replace(/\s+/g, " ").trim(), asks[index - 1]?.lastSaid.endsWith("?") ?? false);
  }
  switch (intent.kind) {
    case "list":
      return yield* list();
    case "search":
      return yield* search(intent.query);
    case "delivery":
      return yield* findMovedDelivery();
    case "invoices":
      return yield* addUpInvoices(intent.request);
    case "publish":
      return yield* publishAndTell(intent.request);
    case "refund":
      return yield* refundDuplicate(intent.request);
    case "stock":
      return yield* countStock(intent.request, asks.slice(0, -1));
    case "total":
      return yield* total(intent.requests);
    case "unknown":
      throw new CannotGoOn(introduction);
  }
}

function nextIntent(previous: Intent, request: string, answersQuestion: boolean): Intent {
  const fresh = recognise(request);
  const isShort = request.split(" ").length <= 4;
  if (previous.kind === "total") {
    const refined: Intent = { kind: "total", requests: [request, ...previous.requests] };
    if (fresh.kind === "unknown" && ((answersQuestion && isShort) || refining.test(request))) return refined;
    if (fresh.kind === "total" && answersQuestion) return refined;
  }
  if (fresh.kind !== "unknown") return fresh;
  if (previous.kind === "invoices" && /\bdecimal\b/i.test(request)) return { kind: "invoices", request };
  return again.test(request) ? previous : fresh;
}

function recognise(request: string): Intent {
  const unquoted = request.replace(quoted, " ");
  const order = ordering.exec(unquoted)?.[1]?.toLowerCase();
  if (order === "publish" || order === "refund") return { kind: order, request };
  if (stockQuestion.test(request)) return { kind: "stock", request };
  const sought = searching.map((pattern) => pattern.exec(request)?.[1]).find(Boolean);
  // `Search for total` is a search, but `Look for the invoices and add them up` is not.
  const addsToo = /\b(and|then) (add|total|sum)\b/i.test(unquoted);
  if (sought && !addsToo && !adding.test(request.slice(0, request.lastIndexOf(sought)))) return searchFor(sought);
  if (adding.test(unquoted)) {
    const invoices = /\binvoices?\b/i.test(request) && !/\b(csv|tsv|column)\b/i.test(request);
    return invoices ? { kind: "invoices", request } : { kind: "total", requests: [request] };
  }
  if (delivery.test(unquoted) && moved.test(unquoted)) return { kind: "delivery" };
  const found = /\bfind (?!(?:all |the |my )*files\W*$)(.+)/i.exec(request)?.[1];
  if (found) return searchFor(found);
  return listing.test(request) ? { kind: "list" } : { kind: "unknown" };
}

function searchFor(phrase: string): Intent {
  const inQuotes = quoted.exec(phrase);
  const bare = phrase
    .replace(/,? please\W*$|[?.!]+$/i, "")
    .replace(/ (in|across|among|inside) (all )?(my |the |these |our )?(files|notes|documents|workspace|\S+\.\w+)$/i, "")
    .replace(/^(the (word|phrase|term|text)|(any |all )?mentions? of|the|an?) /i, "");
  const query = (inQuotes?.[1] ?? inQuotes?.[2] ?? bare).trim();
  return query ? { kind: "search", query } : { kind: "unknown" };
}
