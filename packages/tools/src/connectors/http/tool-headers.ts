import type { Endpoint } from "./definition";
import { placeholdersIn } from "./path-template";
import { isTooLongToWriteOut, itemsOf, textOfValue } from "./url-values";

type WithHeaders = Pick<Endpoint, "headers">;

export function headerParametersOf({ headers = {} }: WithHeaders): string[] {
  return placeholdersIn(...Object.values(headers));
}

/** With names in lower case. A header is left out when its parameter is. */
export function fillHeaders({ headers = {} }: WithHeaders, given: ReadonlyMap<string, string>): Record<string, string> {
  return Object.fromEntries(
    Object.entries(headers).flatMap(([name, template]) => {
      const [parameter] = placeholdersIn(template);
      const value = parameter === undefined ? template : headerValueOf(given.get(parameter));
      return value === "" ? [] : [[name.toLowerCase(), value]];
    }),
  );
}

export function headerValueProblem(endpoint: WithHeaders, given: ReadonlyMap<string, string>): string | undefined {
  const unfit = headerParametersOf(endpoint).find((name) => !/^[ -~]*$/.test(headerValueOf(given.get(name))));
  return unfit && `"${unfit}" is sent as a header, so it must be one line of ASCII characters.`;
}

function headerValueOf(json = "null"): string {
  return itemsOf(json)
    .filter((item) => item !== "null" && !isTooLongToWriteOut(item))
    .map(textOfValue)
    .join(",");
}
